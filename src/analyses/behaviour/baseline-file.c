#include "baseline-file.h"

#include "acts.h"
#include "errors.h"
#include "order.h"
#include "regular-file.h"
#include "text-mark.h"

#include <glib/gi18n.h>

#define MAGIC "weft-baseline"
#define VERSION 1

/* Far more than any trace holds, and small enough to add up. */
#define MAX_COUNT (G_GUINT64_CONSTANT(1) << 40)

static void
append_sorted(GString *out, GPtrArray *lines)
{
    g_ptr_array_sort(lines, weft_compare_texts);
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(out, "%s\n", (const char *)lines->pdata[i]);
    g_ptr_array_set_size(lines, 0);
}

char *
weft_baseline_dup_text(const WeftProfiles *baseline)
{
    GString *out = g_string_new(NULL);
    g_autoptr(GPtrArray) profiles = weft_profiles_list(baseline);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);

    g_string_printf(out, MAGIC " %d\nn %u\n", VERSION, baseline->n);
    for (guint i = 0; i < profiles->len; i++) {
        const WeftProgramProfile *profile = profiles->pdata[i];
        char threshold[G_ASCII_DTOSTR_BUF_SIZE];
        GHashTableIter iter;
        gpointer key;

        g_string_append_printf(out, "\nprogram %s\nthreshold %s\n", profile->program,
                               g_ascii_formatd(threshold, sizeof threshold, "%g", profile->threshold));
        for (g_hash_table_iter_init(&iter, profile->acts); g_hash_table_iter_next(&iter, &key, NULL);)
            g_ptr_array_add(lines, g_strdup(key));
        append_sorted(out, lines);
        for (g_hash_table_iter_init(&iter, profile->grams); g_hash_table_iter_next(&iter, &key, NULL);) {
            const WeftGramCount *entry = key;
            g_autofree char *names = weft_gram_dup_text(entry->gram, baseline->symbols);

            g_ptr_array_add(lines, g_strdup_printf("ngram %s %" G_GUINT64_FORMAT, names, entry->count));
        }
        append_sorted(out, lines);
    }
    return g_string_free(g_string_append(out, "\nend\n"), FALSE);
}

typedef struct {
    gboolean has_version;
    WeftProfiles *baseline; /* NULL before the line with n */
    WeftProgramProfile *profile;
    gboolean has_ended;
} Reading;

static gboolean
fail(GError **error, const char *cause)
{
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, cause);
    return FALSE;
}

static gboolean
read_version(Reading *self, const char *word, const char *rest, GError **error)
{
    guint64 version = 0;

    if (!g_str_equal(word, MAGIC) || !g_ascii_string_to_unsigned(rest, 10, 1, G_MAXINT, &version, NULL))
        return fail(error, _("it is not a baseline; make one with “weft baseline”"));
    if (version > VERSION)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("it is of version %d, which needs a newer Weft"),
                    (int)version);
    self->has_version = TRUE;
    return version <= VERSION;
}

static gboolean
read_gram(Reading *self, char *rest, GError **error)
{
    char *place = NULL, *word = strtok_r(rest, " \t", &place);
    WeftGram gram = {0};
    guint64 count = 0;

    for (guint i = 0; i < self->baseline->n && word != NULL; i++, word = strtok_r(NULL, " \t", &place))
        gram = weft_gram_push(gram, weft_symbols_intern(self->baseline->symbols, word), self->baseline->n);
    if (word == NULL || !g_ascii_string_to_unsigned(word, 10, 1, MAX_COUNT, &count, NULL) ||
        strtok_r(NULL, " \t", &place) != NULL)
        return fail(error, _("an n-gram needs n names and then a count"));
    weft_gram_counts_add(self->profile->grams, gram, count);
    self->profile->n_grams += count;
    return TRUE;
}

static gboolean
read_of_program(Reading *self, const char *word, char *rest, GError **error)
{
    g_autofree char *act = g_strconcat(word, " ", rest, NULL);
    char *end = NULL;

    if (self->profile == NULL)
        return fail(error, _("a line “program NAME” must come first"));
    if (g_str_equal(word, "ngram"))
        return read_gram(self, rest, error);
    if (g_str_equal(word, "threshold")) {
        self->profile->threshold = g_ascii_strtod(rest, &end);
        return (end != rest && *end == '\0' && self->profile->threshold >= 0 && self->profile->threshold <= 1) ||
               fail(error, _("a threshold is a number from 0 to 1"));
    }
    if (weft_verb_of_act(act) == WEFT_ACT_NONE || *rest == '\0')
        return fail(error, _("the line is not understood"));
    g_hash_table_add(self->profile->acts, g_steal_pointer(&act));
    return TRUE;
}

static gboolean
read_line(Reading *self, char *word, GError **error)
{
    char *rest = word + strcspn(word, " \t");
    guint64 n = 0;

    if (*word == '\0' || *word == '#')
        return TRUE;
    if (*rest != '\0')
        *rest++ = '\0';
    g_strchug(rest);
    if (!self->has_version)
        return read_version(self, word, rest, error);
    if (!g_utf8_validate(rest, -1, NULL))
        return fail(error, _("the line is not UTF-8"));
    if (self->has_ended)
        return fail(error, _("nothing may follow “end”"));
    if (self->baseline == NULL) {
        if (!g_str_equal(word, "n") || !g_ascii_string_to_unsigned(rest, 10, 1, WEFT_MAX_GRAM_LENGTH, &n, NULL))
            return fail(error, _("a line such as “n 3” must come first, with a length from 1 to 8"));
        self->baseline = weft_profiles_new((guint)n);
    } else if (g_str_equal(word, "end") && *rest == '\0') {
        self->has_ended = TRUE;
    } else if (g_str_equal(word, "program") && *rest != '\0') {
        self->profile = weft_profiles_ensure(self->baseline, rest);
    } else {
        return read_of_program(self, word, rest, error);
    }
    return TRUE;
}

WeftProfiles *
weft_baseline_parse(const char *name, char *text, GError **error)
{
    Reading reading = {0};
    gboolean is_sound = TRUE;
    guint number = 0;

    text += weft_text_measure_mark(text);
    for (char *line = text, *next; is_sound && *line != '\0'; line = next) {
        char *end = line + strcspn(line, "\r\n");

        next = end + (g_str_has_prefix(end, "\r\n") ? 2 : *end != '\0');
        *end = '\0';
        number++;
        is_sound = read_line(&reading, g_strstrip(line), error);
    }
    if (is_sound && !reading.has_ended)
        is_sound = fail(error, reading.has_version ? _("it is cut short: the line “end” is missing")
                                                   : _("it is not a baseline; make one with “weft baseline”"));
    if (is_sound)
        return reading.baseline;
    g_prefix_error(error, "%s:%u: ", name, MAX(number, 1));
    g_clear_pointer(&reading.baseline, weft_profiles_free);
    return NULL;
}

WeftProfiles *
weft_baseline_read(const char *path, GError **error)
{
    gboolean is_special = g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autofree char *text = is_special ? g_strdup("") : weft_regular_file_read_text(path, error);

    return text != NULL ? weft_baseline_parse(path, text, error) : NULL;
}
