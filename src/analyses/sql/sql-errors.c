#include "sql-errors.h"

#include "errors.h"
#include "nearest.h"
#include "sql-schema.h"
#include "sql-words.h"

#include <glib/gi18n.h>

/* The first that is @name or, failing that, the end of it after a dot. */
static WeftFilterSpan
find_name(const GArray *words, const char *name)
{
    for (guint i = 0; i < words->len; i++) {
        if (weft_words_has(words, i, name))
            return weft_words_get(words, i)->place;
    }
    return strchr(name, '.') != NULL ? find_name(words, strchr(name, '.') + 1) : (WeftFilterSpan){0};
}

/* With what follows it after dots. */
static WeftFilterSpan
find_offset(const GArray *words, gsize offset)
{
    guint first = 0, last;

    while (first + 1 < words->len && weft_words_get(words, first)->place.end <= offset)
        first++;
    for (last = first; weft_words_has(words, last + 1, ".") && last + 2 < words->len;)
        last += 2;
    return (WeftFilterSpan){weft_words_get(words, first)->place.start, weft_words_get(words, last)->place.end};
}

static char *
explain_table(const WeftSqlContext *context, const char *name)
{
    g_autoptr(GPtrArray) names = weft_sql_schema_dup_names(context->request.experiment);
    const char *nearest = weft_find_nearest(name, (const char *const *)names->pdata);

    return nearest != NULL ? g_strdup_printf(_("there is no table “%s”; did you mean “%s”?"), name, nearest)
                           : g_strdup_printf(_("there is no table “%s”; SELECT * FROM tables lists them"), name);
}

static char *
explain_column(const WeftSqlContext *context, const char *name, WeftFilterSpan place)
{
    g_autofree gpointer *names = g_hash_table_get_keys_as_array(context->columns, NULL);
    const char *bare = strchr(name, '.') != NULL ? strrchr(name, '.') + 1 : name;
    const char *nearest = weft_find_nearest(bare, (const char *const *)names);

    if (context->request.text[place.start] == '"')
        return g_strdup_printf(_("there is no column “%s”; text goes in single quotes"), name);
    if (nearest != NULL && !g_str_equal(nearest, bare))
        return g_strdup_printf(_("there is no column “%s”; did you mean “%s”?"), name, nearest);
    return g_strdup_printf(_("there is no column “%s”; PRAGMA table_info(TABLE) lists them"), name);
}

static const char *
skip_prefix(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

void
weft_sql_explain(sqlite3 *database, WeftSqlContext *context, WeftFilterSpan *place, GError **error)
{
    const GArray *words = context->words;
    const char *said = sqlite3_errmsg(database);
    const char *table = skip_prefix(said, "no such table: "), *column = skip_prefix(said, "no such column: ");
    int offset = sqlite3_error_offset(database), code = sqlite3_errcode(database);
    g_autofree char *better = NULL;

    *place = (WeftFilterSpan){0};
    if (g_cancellable_set_error_if_cancelled(context->request.cancellable, error))
        return;
    if (context->error != NULL) {
        *place = find_name(words, context->culprit);
        if (g_error_matches(context->error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE))
            g_prefix_error(&context->error, _("%s is not on offer for this trace. "), context->culprit);
        g_propagate_error(error, g_steal_pointer(&context->error));
        return;
    }
    if (offset >= 0 || g_str_equal(said, "incomplete input"))
        *place = find_offset(words, offset >= 0 ? (gsize)offset : G_MAXSIZE);
    else if (table != NULL || column != NULL)
        *place = find_name(words, table != NULL ? table : column);
    if (table != NULL)
        better = explain_table(context, table);
    else if (column != NULL)
        better = explain_column(context, column, *place);
    else if (code == SQLITE_INTERRUPT)
        better = g_strdup_printf(_("the query was stopped after %u s"), context->request.max_seconds);
    g_set_error_literal(error, WEFT_ERROR,
                        code == SQLITE_ERROR || code == SQLITE_AUTH ? WEFT_ERROR_BAD_USAGE : WEFT_ERROR_BAD_INPUT,
                        better != NULL ? better : said);
}
