#include "filter-option.h"

#include "console.h"
#include "filter-check.h"
#include "filter-text.h"
#include "kept-filters.h"
#include "text.h"

G_DEFINE_QUARK(weft_filter_option_error, weft_filter_option_error)

static void
fail_at(WeftOption option, const char *text, WeftFilterSpan place, const GError *cause, GError **error)
{
    g_autofree char *message = weft_text_dup_printable(cause->message);
    g_autofree char *pointer = weft_filter_dup_pointer(text, place);
    g_auto(GStrv) lines = g_strsplit(pointer, "\n", 2);

    g_set_error(error, WEFT_FILTER_OPTION_ERROR, 0, "%s: %s\n  %s\n  %s", weft_option_get_info(option)->name, message,
                lines[0], lines[1]);
}

static WeftFilter *
parse(WeftOption option, const char *text, WeftRange range, GError **error)
{
    g_autoptr(GError) cause = NULL;
    WeftFilterSpan place;
    WeftFilter *filter = weft_filter_new(text, range, &place, &cause);

    if (filter == NULL)
        fail_at(option, text, place, cause, error);
    return filter;
}

WeftFilter *
weft_filter_option_read(const WeftInvocation *invocation, WeftRange range, GError **error)
{
    return weft_filter_option_read_as(invocation, WEFT_OPTION_FILTER, range, error);
}

WeftFilter *
weft_filter_option_read_as(const WeftInvocation *invocation, WeftOption option, WeftRange range, GError **error)
{
    const char *const *texts = weft_invocation_get_all(invocation, option);
    g_autoptr(GString) all = g_string_new(NULL);

    for (; texts != NULL && *texts != NULL; texts++) {
        g_autofree char *text = **texts == '@' ? weft_kept_filters_dup_text(*texts + 1, error) : g_strdup(*texts);
        g_autoptr(WeftFilter) alone = text != NULL ? parse(option, text, range, error) : NULL;

        if (alone == NULL)
            return NULL;

        /* Side by side means "and", and binds loosest. */
        g_string_append(g_string_append(all, all->len > 0 ? "  " : ""), text);
    }
    return parse(option, all->str, range, error);
}

static void
warn_of_doubt(const WeftFilter *filter, const WeftFilterSchema *schema)
{
    g_autofree char *doubt = weft_filter_dup_doubt(filter, schema);

    if (doubt != NULL)
        weft_console_warn(doubt);
}

static gboolean
check(WeftOption option, const WeftFilter *filter, const WeftFilterSchema *schema, GError **error)
{
    g_autoptr(GError) cause = NULL;
    WeftFilterSpan place;

    if (!weft_filter_check(filter, schema, &place, &cause)) {
        fail_at(option, weft_filter_get_text(filter), place, cause, error);
        return FALSE;
    }
    warn_of_doubt(filter, schema);
    return TRUE;
}

gboolean
weft_filter_option_check(const WeftFilter *filter, const WeftFilterSchema *schema, GError **error)
{
    return check(WEFT_OPTION_FILTER, filter, schema, error);
}

gboolean
weft_filter_option_check_fit(const WeftFilter *filter, const WeftMisfit *misfit, GError **error)
{
    if (misfit->error != NULL)
        fail_at(WEFT_OPTION_FILTER, weft_filter_get_text(filter), misfit->place, misfit->error, error);
    return misfit->error == NULL;
}

WeftTable *
weft_filter_option_build_table(WeftFilter *filter, const WeftOutput *output, WeftExperiment *experiment,
                               WeftRange range, GError **error)
{
    const char *text = weft_filter_get_text(filter);
    g_auto(WeftMisfit) misfit = {0};
    g_autoptr(WeftTable) table =
        weft_output_filter_table(output, experiment, range, *text != '\0' ? filter : NULL, &misfit, NULL, error);

    if (table == NULL || !weft_filter_option_check_fit(filter, &misfit, error))
        return NULL;

    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);
    g_autoptr(WeftRowFilter) rows = weft_row_filter_new(filter, columns, n_columns);

    warn_of_doubt(filter, weft_row_filter_get_schema(rows));
    return g_steal_pointer(&table);
}

WeftRowFilter *
weft_filter_option_bind(WeftFilter *filter, WeftOption option, const WeftTableColumn *columns, guint n_columns,
                        GError **error)
{
    g_autoptr(WeftRowFilter) rows = weft_row_filter_new(filter, columns, n_columns);

    return check(option, filter, weft_row_filter_get_schema(rows), error) ? g_steal_pointer(&rows) : NULL;
}
