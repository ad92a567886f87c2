#include "commands.h"

#include "query.h"
#include "units.h"
#include "usage.h"

#include <glib/gi18n.h>

G_DEFINE_QUARK(weft_assertion_error, weft_assertion_error)

/* Nothing shows that a row meets a condition on a flag that it has no value for, whichever way that is put. */
static gboolean
lacks_flag(const WeftFilter *condition, const WeftTableColumn *columns, guint n_columns, const WeftTableCell *cells)
{
    for (guint i = 0; i < n_columns; i++) {
        if (columns[i].kind == WEFT_COLUMN_FLAG && cells[i].is_null && weft_filter_may_read(condition, columns[i].name))
            return TRUE;
    }
    return FALSE;
}

static gboolean
keep_offenders(WeftTable *table, WeftFilter *condition, GError **error)
{
    guint n_columns, n_rows = weft_table_get_n_rows(table);
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);
    g_autoptr(WeftRowFilter) rows = weft_filter_option_bind(condition, WEFT_OPTION_THAT, columns, n_columns, error);
    g_autofree guint64 *bits = g_new0(guint64, n_rows / 64 + 1);

    if (rows == NULL)
        return FALSE;
    for (guint row = 0; row < n_rows; row++) {
        const WeftTableCell *cells = weft_table_get_row(table, row);
        gboolean is_met = weft_row_filter_accepts(rows, cells) && !lacks_flag(condition, columns, n_columns, cells);

        bits[row / 64] |= (guint64)!is_met << row % 64;
    }
    weft_table_keep_rows(table, bits);
    return weft_row_filter_check(rows, error);
}

static gboolean
judge(const WeftOutput *output, guint n_rows, guint n_offenders, const char *condition, GError **error)
{
    g_autofree char *all = weft_format_count(n_rows);
    g_autofree char *offenders = weft_format_count(n_offenders);

    if (n_rows == 0)
        g_set_error(error, WEFT_ASSERTION_ERROR, 0, _("%s has no rows, so nothing shows that “%s” holds"), output->id,
                    condition);
    else if (n_offenders > 0)
        g_set_error(error, WEFT_ASSERTION_ERROR, 0, _("“%s” does not hold in %s of the %s rows of %s"), condition,
                    offenders, all, output->id);
    return n_rows > 0 && n_offenders == 0;
}

gboolean
weft_command_assert(WeftInvocation *invocation, GError **error)
{
    const WeftOutput *output = weft_query_apply_settings(
        invocation, weft_query_choose_output(invocation->catalog, weft_invocation_shift(invocation), TRUE, error),
        error);
    g_autoptr(WeftFilter) early =
        output != NULL ? weft_filter_option_read_as(invocation, WEFT_OPTION_THAT, (WeftRange){0}, error) : NULL;

    if (early == NULL)
        return FALSE;

    g_autofree char *typed = g_strstrip(g_strdup(weft_filter_get_text(early)));

    if (*typed == '\0')
        return weft_usage_fail(error, _("assert needs a condition, as in --that 'duration < 1ms'"));

    g_autoptr(WeftQuery) query = weft_query_new_for_outputs(invocation, (const WeftOutput *[]){output, NULL}, error);
    g_autoptr(WeftTable) table =
        query != NULL ? weft_filter_option_build_table(query->filter, output, query->experiment, query->range, error)
                      : NULL;
    g_autoptr(WeftFilter) condition =
        table != NULL ? weft_filter_option_read_as(invocation, WEFT_OPTION_THAT,
                                                   weft_experiment_get_range(query->experiment), error)
                      : NULL;
    guint n_rows = table != NULL ? weft_table_get_n_rows(table) : 0;

    if (condition == NULL || !keep_offenders(table, condition, error))
        return FALSE;

    /* A program gets its header or its empty array whatever the outcome; a person only what is wrong. */
    if ((weft_table_get_n_rows(table) > 0 || query->print.format != WEFT_FORMAT_TEXT || query->print.path != NULL) &&
        !weft_query_print_table(query, table, error))
        return FALSE;
    return judge(output, n_rows, weft_table_get_n_rows(table), typed, error);
}
