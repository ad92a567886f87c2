#include "commands.h"

#include "query.h"
#include "synchronization.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

/* With more traces than this, text has a line for each in place of a paragraph. */
#define MAX_PARAGRAPHS 6

enum {
    PATH,
    FORMAT,
    HOST,
    KERNEL,
    TRACER,
    CPUS,
    EVENTS,
    LOST_EVENTS,
    LOST,
    START,
    END,
    DURATION,
    LOST_PACKETS,
    METHODS,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [PATH] = {"path", N_("Trace"), WEFT_COLUMN_TEXT},
    [FORMAT] = {"format", N_("Format"), WEFT_COLUMN_TEXT},
    [HOST] = {"host", N_("Host"), WEFT_COLUMN_TEXT},
    [KERNEL] = {"kernel", N_("Kernel"), WEFT_COLUMN_TEXT},
    [TRACER] = {"tracer", N_("Tracer"), WEFT_COLUMN_TEXT},
    [CPUS] = {"cpus", N_("CPUs"), WEFT_COLUMN_COUNT},
    [EVENTS] = {"events", N_("Events"), WEFT_COLUMN_COUNT},
    [LOST_EVENTS] = {"lost_events", N_("Lost events"), WEFT_COLUMN_COUNT},
    [LOST] = {"lost", N_("Lost"), WEFT_COLUMN_TEXT},
    [START] = {"start_ns", N_("First event"), WEFT_COLUMN_TIME},
    [END] = {"end_ns", N_("Last event"), WEFT_COLUMN_TIME},
    [DURATION] = {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
    [LOST_PACKETS] = {"lost_packets", N_("Lost packets"), WEFT_COLUMN_COUNT},
    [METHODS] = {"methods", N_("Analysis"), WEFT_COLUMN_TEXT},
};

static char *
dup_tracer(const WeftStore *store)
{
    static const char *const version_keys[] = {"tracer_major", "tracer_minor", "tracer_patchlevel"};
    const char *name = weft_store_get_environment(store, "tracer_name");

    if (name == NULL)
        return NULL;

    GString *text = g_string_new(name);

    for (gsize i = 0; i < G_N_ELEMENTS(version_keys) && weft_store_get_environment(store, version_keys[i]) != NULL; i++)
        g_string_append_printf(text, "%c%s", i == 0 ? ' ' : '.', weft_store_get_environment(store, version_keys[i]));
    return g_string_free(text, FALSE);
}

static char *
dup_losses(guint64 n_events, guint64 n_packets)
{
    g_autofree char *event_count = weft_format_count(n_events);
    g_autofree char *packet_count = weft_format_count(n_packets);
    g_autofree char *events = g_strdup_printf(ngettext("%s event", "%s events", n_events), event_count);
    g_autofree char *packets = g_strdup_printf(ngettext("%s packet", "%s packets", n_packets), packet_count);

    if (n_events > 0 && n_packets > 0)
        return g_strdup_printf(_("%s and %s"), events, packets);
    return g_strdup(n_events > 0 ? events : n_packets > 0 ? packets : _("nothing reported"));
}

/* What the analyses that can read @trace chose where it left something open, or NULL. */
static char *
dup_methods(const WeftExperiment *experiment, const WeftTrace *trace)
{
    GString *text = g_string_new(NULL);

    for (const WeftAnalysis *const *analysis = weft_catalog_get_analyses(weft_experiment_get_catalog(experiment));
         *analysis != NULL; analysis++) {
        const WeftResults *results = weft_experiment_get_results(experiment, *analysis, trace->host);

        if (results == NULL || (*analysis)->scope != WEFT_PER_HOST || weft_store_get_n_chunks(trace->store) == 0 ||
            (*analysis)->rate(*analysis, trace->store) == 0)
            continue;

        g_autofree char *method = (*analysis)->dup_method(results);

        g_string_append_printf(text, "%s%s: %s", text->len > 0 ? "; " : "", (*analysis)->id, method);
    }
    return g_string_free(text, text->len == 0);
}

static gboolean
print_trace(const WeftQuery *query, const WeftTrace *trace, WeftRange range, WeftPrinter *printer)
{
    const WeftStore *store = trace->store;
    const WeftTraceInfo *info = weft_store_get_info(store);
    const char *host = weft_experiment_get_host(query->experiment, trace->host)->name;
    const char *kernel = weft_store_get_environment(store, "kernel_release");
    g_autofree char *tracer = dup_tracer(store);
    guint64 first = weft_trace_count_before(trace, range.start_ns);
    guint64 end = weft_trace_count_before(trace, range.end_ns);
    guint64 n_lost_events;
    guint64 n_lost_packets;

    weft_trace_count_losses(trace, range, &n_lost_events, &n_lost_packets);

    g_autofree char *losses = dup_losses(n_lost_events, n_lost_packets);
    g_autofree char *methods = dup_methods(query->experiment, trace);
    WeftTableCell cells[N_COLUMNS] = {
        [PATH] = weft_table_text(trace->path),
        [FORMAT] = weft_table_text(info->format),
        [HOST] = weft_table_text_if_any(host),
        [KERNEL] = weft_table_text(kernel != NULL ? kernel : weft_store_get_environment(store, "release")),
        [TRACER] = weft_table_text(tracer),
        [CPUS] = info->n_cpus > 0 ? weft_table_integer(info->n_cpus) : weft_table_null(),
        [EVENTS] = weft_table_integer((gint64)(end - first)),
        [LOST_EVENTS] = weft_table_integer((gint64)MIN(n_lost_events, G_MAXINT64)),
        [LOST] = weft_table_text(losses),
        [START] = weft_table_null(),
        [END] = weft_table_null(),
        [DURATION] = weft_table_null(),
        [LOST_PACKETS] = weft_table_integer((gint64)MIN(n_lost_packets, G_MAXINT64)),
        [METHODS] = weft_table_text(methods),
    };

    if (first < end) {
        cells[START] = weft_table_integer(weft_store_get_time(store, first) + trace->shift_ns);
        cells[END] = weft_table_integer(weft_store_get_time(store, end - 1) + trace->shift_ns);
        cells[DURATION] = weft_table_integer(cells[END].integer - cells[START].integer);
    }
    return weft_printer_add(printer, cells);
}

/* Files that name no host, such as those with the spans of several, are not one more. */
static guint
count_hosts(const WeftExperiment *experiment)
{
    guint count = 0;

    for (guint i = 0; i < weft_experiment_get_n_hosts(experiment); i++)
        count += *weft_experiment_get_host(experiment, i)->name != '\0';
    return MAX(count, 1);
}

static char *
dup_clocks_line(const WeftExperiment *experiment)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);
    guint n_moved = 0;

    for (guint i = 0; synchronization != NULL && i < synchronization->n_hosts; i++)
        n_moved += synchronization->clocks[i].reference != i;
    if (weft_experiment_get_n_hosts(experiment) == 1)
        return g_strdup("");
    if (n_moved == 0)
        return g_strdup(_("Each host keeps its own clock: times on different hosts are not synchronized.\n"));
    if (n_moved + 1 < count_hosts(experiment))
        return g_strdup(_("Only some of the hosts are synchronized; “weft table clock-sync” tells which.\n"));

    g_autofree char *name = weft_text_dup_printable(synchronization->clocks[synchronization->clocks[0].reference].name);

    return g_strdup_printf(_("Times are on the clock of %s; “weft table clock-sync” tells how closely.\n"), name);
}

static char *
dup_summary(const WeftExperiment *experiment)
{
    guint n_traces = weft_experiment_get_n_traces(experiment);
    guint n_hosts = count_hosts(experiment);
    g_autofree char *hosts = g_strdup_printf(ngettext("%u host", "%u hosts", n_hosts), n_hosts);
    g_autofree char *clocks = dup_clocks_line(experiment);
    g_autofree char *events = weft_format_count(weft_experiment_get_n_events(experiment));
    g_autofree char *duration =
        weft_format_duration(MAX(weft_range_length(weft_experiment_get_range(experiment)) - 1, 0));

    if (n_traces == 1)
        return NULL;
    return g_strdup_printf(_("\nIn all: %u traces of %s, with %s events in %s\n%s"), n_traces, hosts, events, duration,
                           clocks);
}

/* Only text tells of methods, so programs do not wait for any analysis. */
static WeftQuery *
load(const WeftInvocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    WeftPrintOptions options;

    if (!weft_print_options_init(&options, invocation, error))
        return NULL;
    for (const WeftAnalysis *const *analysis = weft_catalog_get_analyses(invocation->catalog); *analysis != NULL;
         analysis++) {
        if (options.format == WEFT_FORMAT_TEXT && (*analysis)->dup_method != NULL)
            g_ptr_array_add(analyses, (gpointer)*analysis);
    }
    return weft_query_new_lenient(invocation, (const WeftAnalysis *const *)analyses->pdata, error);
}

static WeftRowShape
choose_shape(const WeftQuery *query)
{
    WeftRowShape shape = {
        columns,
        N_COLUMNS,
        .for_people = 1 << KERNEL | 1 << TRACER | 1 << CPUS | 1 << LOST | 1 << DURATION | 1 << METHODS,
        .for_programs = 1 << LOST_EVENTS | 1 << LOST_PACKETS,
        .is_vertical = weft_experiment_get_n_traces(query->experiment) <= MAX_PARAGRAPHS,
    };

    if (!shape.is_vertical)
        shape.for_programs |= 1 << FORMAT | 1 << KERNEL | 1 << TRACER | 1 << CPUS | 1 << END;
    return shape;
}

gboolean
weft_command_info(WeftInvocation *invocation, GError **error)
{
    g_autoptr(WeftQuery) query = load(invocation, error);

    if (query == NULL)
        return FALSE;

    WeftRowShape shape = choose_shape(query);
    gboolean has_dates = weft_experiment_has_wall_clock(query->experiment);
    g_autoptr(WeftPrinter) printer =
        weft_printer_new(&query->print, &shape, has_dates ? WEFT_TIME_DATE_AND_TIME : WEFT_TIME_SECONDS, error);
    g_autofree char *summary = dup_summary(query->experiment);

    /* Events may be lost before the first that was kept, or after the last. */
    WeftRange range = {invocation->values[WEFT_OPTION_FROM] != NULL ? query->range.start_ns : G_MININT64,
                       invocation->values[WEFT_OPTION_TO] != NULL ? query->range.end_ns : G_MAXINT64};

    if (printer == NULL)
        return FALSE;
    for (guint i = 0; i < weft_experiment_get_n_traces(query->experiment); i++) {
        if (!print_trace(query, weft_experiment_get_trace(query->experiment, i), range, printer))
            break;
    }
    return weft_printer_finish(printer, summary, error);
}
