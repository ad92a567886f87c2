#include "summary.h"

#include "catalog.h"
#include "text.h"
#include "time-text.h"
#include "units.h"

#include <glib/gi18n.h>

static void
clear_line(gpointer data)
{
    WeftSummaryLine *line = data;

    g_free(line->title);
    g_free(line->text);
}

static void
add_line(GArray *lines, WeftSummaryLineKind kind, const char *title, const char *text)
{
    WeftSummaryLine line = {kind, weft_text_dup_printable(title), weft_text_dup_printable(text)};

    g_array_append_val(lines, line);
}

static void
add_fact(GArray *lines, const char *title, const char *text)
{
    if (text != NULL && *text != '\0')
        add_line(lines, WEFT_SUMMARY_LINE_FACT, title, text);
}

static void
take_fact(GArray *lines, const char *title, char *text)
{
    add_fact(lines, title, text);
    g_free(text);
}

static void
add_span(GArray *lines, const WeftExperiment *experiment, guint64 n_events, WeftRange range)
{
    WeftTimeStyle style = weft_experiment_has_wall_clock(experiment) ? WEFT_TIME_DATE_AND_TIME : WEFT_TIME_SECONDS;
    g_autofree char *count = weft_format_count(n_events);
    g_autofree char *duration = weft_format_duration(weft_range_length(range) - 1);
    g_autofree char *start = weft_format_time(range.start_ns, style);

    take_fact(lines, _("Events"),
              n_events > 0 ? g_strdup_printf(_("%s in %s, from %s"), count, duration, start) : g_strdup(_("None")));
}

static char *
describe_losses(const WeftStore *store)
{
    guint n_losses = 0;
    const WeftLoss *losses = weft_store_get_losses(store, &n_losses);
    guint64 n_events = 0, n_packets = 0;

    if (n_losses == 0)
        return g_strdup(_("None reported"));
    for (guint i = 0; i < n_losses; i++) {
        n_events += losses[i].n_events;
        n_packets += losses[i].n_packets;
    }

    g_autofree char *events = weft_format_count(n_events);
    g_autofree char *packets = weft_format_count(n_packets);

    g_autofree char *amount =
        n_events > 0 && n_packets > 0 ? g_strdup_printf(_("%s events and %s whole packets"), events, packets)
        : n_events > 0                ? g_strdup_printf(ngettext("%s event", "%s events", n_events), events)
        : n_packets > 0 ? g_strdup_printf(ngettext("%s whole packet", "%s whole packets", n_packets), packets)
                        : g_strdup(_("An unknown number"));

    return g_strdup_printf(ngettext("%s, in %u gap", "%s, in %u gaps", n_losses), amount, n_losses);
}

static void
add_trace(GArray *lines, const WeftExperiment *experiment, const WeftTrace *trace)
{
    const WeftStore *store = trace->store;
    const WeftTraceInfo *info = weft_store_get_info(store);
    const char *tracer = weft_store_get_environment(store, "tracer_name");
    const char *major = weft_store_get_environment(store, "tracer_major");
    const char *minor = weft_store_get_environment(store, "tracer_minor");
    g_autofree char *heading = g_strdup_printf(_("Trace %s"), trace->name);

    add_line(lines, WEFT_SUMMARY_LINE_HEADING, heading, "");
    add_fact(lines, _("Path"), trace->path);
    add_fact(lines, _("Host"), weft_experiment_get_host(experiment, trace->host)->name);
    add_fact(lines, _("Kernel"), weft_store_get_environment(store, "kernel_release"));
    take_fact(lines, _("CPUs"), info->n_cpus > 0 ? g_strdup_printf("%u", info->n_cpus) : NULL);
    take_fact(lines, _("Format"),
              tracer != NULL && major != NULL && minor != NULL
                  ? g_strdup_printf(_("%s, written by %s %s.%s"), info->format, tracer, major, minor)
                  : g_strdup(info->format));
    add_span(lines, experiment, weft_store_get_n_events(store), weft_trace_get_range(trace));
    take_fact(lines, _("Losses"), describe_losses(store));
}

static void
add_methods(GArray *lines, const WeftExperiment *experiment, const WeftAnalysis *analysis)
{
    guint n_parts = weft_analysis_count_parts(analysis, experiment);

    for (guint part = 0; part < n_parts && analysis->dup_method != NULL; part++) {
        const WeftResults *results = weft_experiment_get_results(experiment, analysis, part);

        if (results != NULL)
            take_fact(lines, n_parts > 1 ? weft_analysis_get_part_name(analysis, experiment, part) : _("Method"),
                      analysis->dup_method(results));
    }
}

static void
add_analysis(GArray *lines, const WeftExperiment *experiment, const WeftAnalysis *analysis)
{
    g_autofree char *heading = g_strdup_printf(_("Analysis “%s”"), analysis->id);
    g_autoptr(GPtrArray) distinct = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GError) error = NULL;

    for (const WeftOutput *const *output = weft_catalog_get_outputs(weft_experiment_get_catalog(experiment));
         *output != NULL; output++) {
        const char *title = _((*output)->title);

        /* A view and a table often share one. */
        if (!(*output)->is_on_request && g_strcmp0(weft_output_get_source_id(*output), analysis->id) == 0 &&
            !g_ptr_array_find_with_equal_func(distinct, title, g_str_equal, NULL))
            g_ptr_array_add(distinct, (char *)title);
    }
    if (distinct->len == 0)
        return;

    g_autofree char *titles = g_strjoinv(", ", (char **)distinct->pdata);

    add_line(lines, WEFT_SUMMARY_LINE_HEADING, heading, "");
    if (weft_analysis_check(analysis, experiment, &error)) {
        add_fact(lines, _("Gives"), titles);
        add_methods(lines, experiment, analysis);
    } else {
        add_fact(lines, _("Unavailable"), titles);
        add_fact(lines, _("Why"), error->message);
    }
}

static char *
list_hosts(const WeftExperiment *experiment)
{
    GString *names = g_string_new(NULL);

    for (guint i = 0; i < weft_experiment_get_n_hosts(experiment); i++) {
        const char *name = weft_experiment_get_host(experiment, i)->name;

        g_string_append_printf(names, "%s%s", names->len > 0 && *name != '\0' ? ", " : "", name);
    }
    return g_string_free(names, FALSE);
}

GArray *
weft_summary_dup_lines(const WeftExperiment *experiment)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(WeftSummaryLine));

    g_array_set_clear_func(lines, clear_line);
    for (const char *const *warning = weft_experiment_get_warnings(experiment); *warning != NULL; warning++)
        add_line(lines, WEFT_SUMMARY_LINE_WARNING, _("Warning"), *warning);
    add_span(lines, experiment, weft_experiment_get_n_events(experiment), weft_experiment_get_range(experiment));
    take_fact(lines, _("Hosts"), list_hosts(experiment));
    take_fact(lines, _("Traces"), weft_format_count(weft_experiment_get_n_traces(experiment)));
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++)
        add_trace(lines, experiment, weft_experiment_get_trace(experiment, i));
    for (const WeftAnalysis *const *analysis = weft_catalog_get_analyses(weft_experiment_get_catalog(experiment));
         *analysis != NULL; analysis++)
        add_analysis(lines, experiment, *analysis);
    return lines;
}
