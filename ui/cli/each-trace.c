#include "each-trace.h"

#include "console.h"
#include "errors.h"
#include "live-wait.h"
#include "programs.h"
#include "row-spool.h"
#include "text.h"
#include "usage.h"

#include <glib/gi18n.h>
#include <stdio.h>

typedef struct {
    WeftRowSpool *spool;
    guint n_read;
    guint n_misused; /* of those that failed */
    gboolean have_wall_clocks;
} Fleet;

static gboolean
spool_table(WeftRowSpool *spool, const char *path, const WeftTable *table, GError **error)
{
    guint n_own;
    const WeftTableColumn *own = weft_table_get_columns(table, &n_own);
    g_autofree WeftTableColumn *columns = g_new(WeftTableColumn, n_own + 1);
    g_autofree WeftTableCell *cells = g_new(WeftTableCell, n_own + 1);

    columns[0] = (WeftTableColumn){"trace", N_("Trace"), WEFT_COLUMN_TEXT};
    cells[0] = weft_table_text(path);
    for (guint i = 0; i < n_own; i++)
        columns[i + 1] = g_str_equal(own[i].name, "trace")
                             ? (WeftTableColumn){"inner_trace", N_("Inner Trace"), own[i].kind}
                             : own[i];
    weft_row_spool_set_columns(spool, columns, n_own + 1);
    for (guint row = 0; row < weft_table_get_n_rows(table); row++) {
        memcpy(cells + 1, weft_table_get_row(table, row), n_own * sizeof *cells);
        if (!weft_row_spool_add(spool, cells, error))
            return FALSE;
    }
    return TRUE;
}

static void
report(Fleet *fleet, const WeftInvocation *one, const GError *cause)
{
    g_autofree char *message = weft_invocation_dup_message(one, cause->message);

    fleet->n_misused +=
        cause->domain == WEFT_FILTER_OPTION_ERROR || g_error_matches(cause, WEFT_ERROR, WEFT_ERROR_BAD_USAGE);
    if (cause->domain != WEFT_FILTER_OPTION_ERROR) {
        weft_console_fail(message);
        return;
    }

    g_autofree char *topic = weft_text_dup_printable(one->topic);

    fprintf(stderr, "weft: %s%s\n", topic, cause->message);
}

/* Fails only if there is no point in going on. */
static gboolean
add_trace(Fleet *fleet, WeftInvocation one, const char *path, const char *subject, WeftTableMaker make, GError **error)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autofree char *topic = g_strconcat(path, ": ", NULL);
    g_autoptr(WeftQuery) query = NULL;
    g_autoptr(GError) cause = NULL;

    g_ptr_array_add(operands, (char *)path);
    one.operands = operands;
    one.topic = topic;
    one.values[WEFT_OPTION_SAMPLE] = NULL;

    g_autoptr(WeftTable) table = make(&one, subject, &query, &cause);

    if (table == NULL) {
        report(fleet, &one, cause);
        return TRUE;
    }
    fleet->n_read++;
    fleet->have_wall_clocks &= weft_experiment_has_wall_clock(query->experiment);
    return spool_table(fleet->spool, path, table, error);
}

static gboolean
print_fleet(const Fleet *fleet, const WeftPrintOptions *options, GError **error)
{
    g_autoptr(WeftTable) table = weft_row_spool_finish(fleet->spool, error);

    return table != NULL &&
           weft_print_table(options, table, NULL, fleet->have_wall_clocks ? WEFT_TIME_DATE_AND_TIME : WEFT_TIME_SECONDS,
                            error);
}

gboolean
weft_each_trace_print(const WeftInvocation *invocation, const char *subject, WeftTableMaker make, GError **error)
{
    g_autoptr(WeftRowSpool) spool = weft_row_spool_new();
    g_autoptr(WeftFilter) filter = weft_filter_option_read(invocation, (WeftRange){0}, error);
    g_autoptr(GHashTable) settings = filter != NULL ? weft_query_read_settings(invocation, error) : NULL;
    g_autofree char *sample = NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_copy(invocation->operands, NULL, NULL);
    Fleet fleet = {spool, .have_wall_clocks = TRUE};
    WeftPrintOptions options;

    if (settings == NULL || !weft_print_options_init(&options, invocation, error) ||
        (invocation->values[WEFT_OPTION_SAMPLE] != NULL && (sample = weft_programs_dup_sample(error)) == NULL))
        return FALSE;
    if (sample != NULL)
        g_ptr_array_add(paths, sample);
    if (paths->len == 0)
        return weft_usage_fail(error, _("which trace? Give its folder, or try --sample"));

    g_autoptr(GPtrArray) live_sets = weft_live_wait_apart(paths);
    WeftInvocation one = *invocation;

    for (guint i = 0; i < paths->len; i++) {
        one.live = live_sets->pdata[i];
        if (!add_trace(&fleet, one, paths->pdata[i], subject, make, error))
            return FALSE;
    }
    if (fleet.n_read > 0 && !print_fleet(&fleet, &options, error))
        return FALSE;
    if (fleet.n_read < paths->len)
        g_set_error(error, WEFT_ERROR, fleet.n_misused == paths->len ? WEFT_ERROR_BAD_USAGE : WEFT_ERROR_BAD_INPUT,
                    _("traces left out: %u of %u"), paths->len - fleet.n_read, paths->len);
    return fleet.n_read == paths->len;
}
