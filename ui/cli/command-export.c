#include "commands.h"

#include "console.h"
#include "destination.h"
#include "event-selection.h"
#include "events/event-schema.h"
#include "kernel/kernel-analysis.h"
#include "symbol-options.h"
#include "usage.h"

static const WeftWriter *
choose_writer(const char *format, const char *path, GError **error)
{
    const char *names[WEFT_N_WRITERS + 1] = {NULL};
    guint index;

    if (format == NULL && path != NULL && weft_writer_for_path(path) != NULL)
        return weft_writer_for_path(path);
    for (guint i = 0; i < WEFT_N_WRITERS; i++)
        names[i] = weft_writers[i]->name;
    return weft_usage_choose(_("format"), format, names, &index, error) ? weft_writers[index] : NULL;
}

static WeftQuery *
new_query(WeftInvocation *invocation, const WeftWriter *writer, GError **error)
{
    g_autoptr(WeftFilter) filter = weft_filter_option_read(invocation, (WeftRange){0}, error);
    g_autoptr(WeftSymbolPlaces) places = filter != NULL ? weft_symbol_options_read(invocation, error) : NULL;
    const WeftAnalysis *const *analyses = WEFT_ANALYSES(&weft_kernel_analysis);

    if (places == NULL)
        return NULL;
    if (writer->analyses != NULL || !weft_event_filter_wants_kernel(filter))
        analyses = writer->analyses;

    /* A query would take these for the way to print. */
    g_clear_pointer(&invocation->values[WEFT_OPTION_FORMAT], g_ptr_array_unref);
    g_clear_pointer(&invocation->values[WEFT_OPTION_OUTPUT], g_ptr_array_unref);

    WeftQuery *query = weft_query_new_lenient(invocation, analyses, error);

    if (query != NULL)
        weft_symbol_options_apply(g_steal_pointer(&places), query->experiment);
    return query;
}

static void
show_progress(double fraction, gpointer line)
{
    weft_progress_line_show_writing(line, fraction);
}

/* @destination is NULL for standard output. */
static gboolean
write_excerpt(WeftExcerpt *excerpt, const WeftWriter *writer, WeftDestination *destination, GError **error)
{
    WeftProgressLine line = {0};

    excerpt->n_expected = weft_excerpt_count_events(excerpt);
    if (!weft_range_overlaps(excerpt->range, weft_experiment_get_range(excerpt->experiment))) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("there is nothing to export in that range"));
        return FALSE;
    }
    if (excerpt->n_expected == 0)
        weft_console_warn(excerpt->subset != NULL ? _("no event matches the filter") : _("the range has no events"));
    if (destination == NULL)
        return writer->write(excerpt, NULL, error);
    excerpt->on_progress = show_progress;
    excerpt->user_data = &line;

    gboolean is_written = weft_destination_write(destination, excerpt, error);

    weft_progress_line_erase(&line);
    return is_written;
}

gboolean
weft_command_export(WeftInvocation *invocation, GError **error)
{
    const char *path = weft_invocation_get(invocation, WEFT_OPTION_OUTPUT);
    const WeftWriter *writer = choose_writer(weft_invocation_get(invocation, WEFT_OPTION_FORMAT), path, error);
    gboolean has_path = path != NULL && *path != '\0' && !g_str_equal(path, "-");
    g_autoptr(WeftDestination) destination = NULL;

    if (writer == NULL)
        return FALSE;
    if (!has_path && writer->kind != WEFT_WRITES_TEXT)
        return weft_usage_fail(error, _("%s cannot go to standard output; say where with -o"), writer->name);
    if (has_path && (destination = weft_destination_new(path, writer, invocation->values[WEFT_OPTION_FORCE] != NULL,
                                                        error)) == NULL)
        return FALSE;

    g_autoptr(WeftQuery) query = new_query(invocation, writer, error);
    gboolean is_filtered = invocation->values[WEFT_OPTION_FILTER] != NULL;
    g_autoptr(WeftEventSubset) subset = query != NULL && is_filtered ? weft_query_select_events(query, error) : NULL;

    if (query == NULL || (is_filtered && subset == NULL))
        return FALSE;
    return write_excerpt(&(WeftExcerpt){query->experiment, subset, query->range}, writer, destination, error);
}
