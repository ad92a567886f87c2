#include "typed-values.h"

#include "json-value.h"
#include "log-time.h"

#define MINUS_SIGN "\u2212"
#define MAX_NAME_LENGTH 127

typedef enum {
    OF_TEXT = 1,
    OF_NUMBERS,
    OF_TRUTHS,
} Content;

/* Members of different objects that have one name count as one column. */
struct WeftTypedColumns {
    GHashTable *contents; /* from a name to a Content */
};

const char *
weft_typed_text_fold(WeftSlice text, char *buffer, gsize size)
{
    gboolean is_ascii = TRUE;

    if (text.length >= size)
        return NULL;
    for (gsize i = 0; i < text.length; i++)
        is_ascii &= (guchar)(buffer[i] = text.start[i]) < 0x80;
    buffer[text.length] = '\0';

    g_autofree char *folded =
        !is_ascii && g_utf8_validate(buffer, -1, NULL) ? g_utf8_normalize(buffer, -1, G_NORMALIZE_NFKC) : NULL;

    return folded == NULL || g_strlcpy(buffer, folded, size) < size ? g_strstrip(buffer) : NULL;
}

gboolean
weft_typed_number_read(WeftSlice text, WeftTypedNumber *number)
{
    char buffer[sizeof number->digits - 1];
    const char *at = weft_typed_text_fold(text, buffer, sizeof buffer);

    if (at == NULL)
        return FALSE;

    gboolean has_bracket = *at == '(', is_negative = has_bracket || *at == '-' || g_str_has_prefix(at, MINUS_SIGN);
    const char *first = is_negative || *at == '+' ? g_utf8_next_char(at) : at;
    const char *point = first + strspn(first, G_CSET_DIGITS);
    gsize n_decimals = *point == '.' || *point == ',' ? strspn(point + 1, G_CSET_DIGITS) : 0;
    const char *end = point + (n_decimals > 0) + n_decimals, *rest = end;

    /* Zeros in front would be lost, and "1,500 ms" reads two ways. */
    if (point == first || (*first == '0' && point > first + 1) || (*point == ',' && n_decimals == 3) ||
        (has_bracket && *rest++ != ')'))
        return FALSE;
    if (first == at && g_str_equal(rest, "-")) {
        is_negative = TRUE;
        rest++;
    }
    rest += strspn(rest, " ");
    for (const char *letter = rest; *letter != '\0'; letter++) {
        if (!g_ascii_isalpha(*letter) && *letter != '%' && (guchar)*letter < 0x80)
            return FALSE;
    }
    number->digits[0] = '-';
    g_strlcpy(number->digits + is_negative, first, (gsize)(end - first) + 1);
    g_strdelimit(number->digits, ",", '.');
    return g_strlcpy(number->unit, rest, sizeof number->unit) < sizeof number->unit;
}

/* Puts @number in the unit that ends the column's @name. FALSE if its own unit would be lost. */
static gboolean
drop_unit(WeftTypedNumber *number, const char *name)
{
    if (*number->unit == '\0')
        return TRUE;

    g_autofree char *word = weft_column_name_dup_last_word(name);
    int power = weft_log_time_find_power(number->unit), wanted = weft_log_time_find_power(word);
    gint64 time_ns;

    if (g_str_equal(number->unit, "%"))
        return strchr(name, '%') != NULL || g_str_equal(word, "percent") || g_str_equal(word, "pct");
    if (power < 0 || wanted < 0)
        return g_ascii_strcasecmp(number->unit, word) == 0;
    if (power == wanted)
        return TRUE;
    if (!weft_json_to_scaled(&(WeftJson){.text = number->digits}, power, &time_ns))
        return FALSE;
    g_snprintf(number->digits, sizeof number->digits, "%" G_GINT64_FORMAT "%s%.0d", time_ns, wanted > 0 ? "e-" : "",
               wanted);
    return TRUE;
}

/* "true" or "false", or NULL. */
static const char *
read_truth(WeftSlice text)
{
    const char *word = text.length == strlen("true") ? "true" : "false";

    return text.length == strlen(word) && g_ascii_strncasecmp(text.start, word, text.length) == 0 ? word : NULL;
}

/* As a number, the version "1.10" would be 1.1, and a long hash would be rounded. */
static gboolean
reads_back(const char *digits)
{
    return strchr(digits, '.') != NULL
               ? strlen(digits) <= 18 && (!g_str_has_suffix(digits, "0") || g_str_has_suffix(digits, ".0"))
               : strlen(digits) <= 20;
}

/* Quotes say text, so there one value of another kind is enough. Brackets alone say a footnote. */
static Content
judge(const WeftSurveyedColumn *column, const char *name)
{
    guint n_values = column->values->len, n_numbers = 0, n_bare = 0, n_truths = 0;

    for (guint i = 0; i < n_values; i++) {
        const char *text = column->values->pdata[i];
        WeftTypedNumber number;

        n_truths += read_truth(weft_slice_of(text)) != NULL;
        if (!weft_typed_number_read(weft_slice_of(text), &number) ||
            (column->has_quotes && !reads_back(number.digits)) || !drop_unit(&number, name))
            continue;
        n_numbers++;
        n_bare += *text != '(' && !g_str_has_suffix(text, "-");
    }
    if (n_truths == n_values)
        return OF_TRUTHS;
    return n_bare > 0 && (column->has_quotes ? n_numbers == n_values : 2 * n_numbers > n_values) ? OF_NUMBERS : OF_TEXT;
}

WeftTypedColumns *
weft_typed_columns_new(const WeftColumnSurvey *survey)
{
    WeftTypedColumns *self = g_new(WeftTypedColumns, 1);

    self->contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < survey->columns->len; i++) {
        const WeftSurveyedColumn *column = survey->columns->pdata[i];
        Content content = judge(column, column->own_name);
        Content earlier = GPOINTER_TO_UINT(g_hash_table_lookup(self->contents, column->own_name));

        g_hash_table_insert(self->contents, g_strdup(column->own_name),
                            GUINT_TO_POINTER(earlier == 0 || earlier == content ? content : OF_TEXT));
    }
    return self;
}

void
weft_typed_columns_free(WeftTypedColumns *self)
{
    g_hash_table_unref(self->contents);
    g_free(self);
}

gboolean
weft_typed_columns_add_slowly(const WeftTypedColumns *self, WeftLooseEvent *event, WeftSlice name, WeftSlice text)
{
    char key[MAX_NAME_LENGTH + 1];
    WeftTypedNumber number;

    if (name.length > MAX_NAME_LENGTH)
        return FALSE;
    *(char *)mempcpy(key, name.start, name.length) = '\0';

    Content content = GPOINTER_TO_UINT(g_hash_table_lookup(self->contents, key));

    if (content == OF_TRUTHS && read_truth(text) != NULL)
        weft_loose_event_add_text(event, name, weft_slice_of(read_truth(text)));
    else if (content == OF_NUMBERS && weft_typed_number_read(text, &number) && drop_unit(&number, key))
        weft_loose_event_add_guessed(event, name, weft_slice_of(number.digits));
    else
        return FALSE;
    return TRUE;
}
