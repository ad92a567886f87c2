#include "column-survey.h"

#include "log-time.h"

#define MAX_RECORDS 1000
#define MAX_COLUMNS 256
#define MAX_DEPTH 4
#define MAX_TEXT_LENGTH 250

static void
column_free(gpointer data)
{
    WeftSurveyedColumn *column = data;

    g_free(column->name);
    g_free(column->stem);
    g_ptr_array_unref(column->values);
    g_free(column);
}

static gboolean
is_in_word(char character)
{
    return g_ascii_isalnum(character) || (guchar)character >= 0x80;
}

/* Returns where its last word starts. */
static gsize
append_words(GString *stem, const char *name)
{
    gsize last_word = 0;

    for (const char *at = name; *at != '\0'; at++) {
        if (!is_in_word(*at))
            continue;
        if (at > name && (!is_in_word(at[-1]) || (g_ascii_islower(at[-1]) && g_ascii_isupper(*at))))
            last_word = stem->len;
        g_string_append_c(stem, g_ascii_tolower(*at));
    }
    return last_word;
}

char *
weft_column_name_dup_last_word(const char *name)
{
    GString *stem = g_string_new(NULL);
    gsize last_word = append_words(stem, name);

    return g_string_free(g_string_erase(stem, 0, (gssize)last_word), FALSE);
}

static WeftSurveyedColumn *
column_new(const char *name, gsize prefix_length)
{
    WeftSurveyedColumn *self = g_new(WeftSurveyedColumn, 1);
    GString *stem = g_string_new(NULL);
    gsize last_word = append_words(stem, name);
    const char *unit = weft_log_time_find_unit(stem->str + last_word);
    char *copy = g_strdup(name);

    if (unit != NULL && last_word > 0)
        g_string_truncate(stem, last_word);
    *self = (WeftSurveyedColumn){copy, copy + prefix_length, g_string_free(stem, FALSE), unit,
                                 g_ptr_array_new_with_free_func(g_free)};
    return self;
}

static void
add_cell(WeftColumnSurvey *self, GHashTable *by_name, const char *prefix, const WeftLogCell *cell, guint depth)
{
    g_autofree char *name =
        g_strdup_printf("%s%.*s", prefix, (int)MIN(cell->name.length, MAX_TEXT_LENGTH), cell->name.start);
    WeftSurveyedColumn *column = g_hash_table_lookup(by_name, name);

    if (cell->kind == WEFT_CELL_JSON && cell->json->kind == WEFT_JSON_OBJECT && depth < MAX_DEPTH) {
        g_autofree char *inner = g_strconcat(name, ".", NULL);

        for (const WeftJson *member = cell->json->first; member != NULL; member = member->next)
            add_cell(self, by_name, inner,
                     &(WeftLogCell){weft_slice_of(member->key), weft_slice_of(member->text), WEFT_CELL_JSON, member},
                     depth + 1);
    }
    if (cell->text.length == 0 || (column == NULL && self->columns->len == MAX_COLUMNS))
        return;
    if (column == NULL) {
        column = column_new(name, strlen(prefix));
        g_ptr_array_add(self->columns, column);
        g_hash_table_insert(by_name, column->name, column);
    }
    column->has_quotes |= cell->kind == WEFT_CELL_JSON && cell->json->kind == WEFT_JSON_STRING;
    if (column->values->len < MAX_RECORDS)
        g_ptr_array_add(column->values, g_strndup(cell->text.start, MIN(cell->text.length, MAX_TEXT_LENGTH)));
}

WeftColumnSurvey *
weft_column_survey_new(WeftLogScanner *scanner, WeftLineReader *lines)
{
    WeftColumnSurvey *self = g_new(WeftColumnSurvey, 1);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree WeftLogRecord *record = g_new(WeftLogRecord, 1);

    *self = (WeftColumnSurvey){g_ptr_array_new_with_free_func(column_free)};
    weft_line_reader_set_tidying(lines, scanner->tidying);
    for (; self->n_records < MAX_RECORDS && weft_log_scanner_next(scanner, lines, record); self->n_records++) {
        self->has_own_formats |= record->time_format != NULL;
        for (guint i = 0; i < record->n_cells; i++)
            add_cell(self, by_name, "", &record->cells[i], 0);
    }
    return self;
}

void
weft_column_survey_free(WeftColumnSurvey *self)
{
    g_ptr_array_unref(self->columns);
    g_free(self);
}

const WeftSurveyedColumn *
weft_column_survey_find(const WeftColumnSurvey *self, const char *name)
{
    const WeftSurveyedColumn *alike = NULL;

    for (guint i = 0; i < self->columns->len; i++) {
        const WeftSurveyedColumn *column = self->columns->pdata[i];

        if (g_str_equal(column->name, name))
            return column;
        if (alike == NULL && g_ascii_strcasecmp(column->name, name) == 0)
            alike = column;
    }
    return alike;
}
