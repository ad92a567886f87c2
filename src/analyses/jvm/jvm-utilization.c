#include "jvm-analysis.h"
#include "jvm-results.h"
#include "range-set.h"
#include "units.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
    {"window_ns", N_("Window"), WEFT_COLUMN_DURATION},
    {"min_utilization", N_("Least Utilization"), WEFT_COLUMN_SHARE},
    {"paused_ns", N_("Paused"), WEFT_COLUMN_DURATION},
    {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
    {"log", N_("Log"), WEFT_COLUMN_TEXT},
};

/* Of WeftRange, in order: the parts of @range that were in some pause. */
static GArray *
list_stops(const WeftJvm *jvm, WeftRange range)
{
    GArray *stops = g_array_new(FALSE, FALSE, sizeof(WeftRange));
    const WeftJvmMark *mark;

    for (guint32 i = 0; (mark = weft_jvm_find_pause(jvm, &i)) != NULL; i++) {
        WeftRange stop = weft_range_intersect(weft_jvm_mark_get_range(mark), range);

        if (!weft_range_is_empty(stop))
            g_array_append_val(stops, stop);
    }
    weft_range_set_join(stops);
    return stops;
}

/* Counts the paused time before instants that never fall. */
typedef struct {
    const GArray *stops;
    guint next;
    gint64 passed_ns;
} Meter;

static gint64
read_meter(Meter *self, gint64 time_ns)
{
    for (; self->next < self->stops->len; self->next++) {
        WeftRange stop = g_array_index(self->stops, WeftRange, self->next);

        if (stop.end_ns > time_ns)
            return self->passed_ns + MAX(time_ns - stop.start_ns, 0);
        self->passed_ns += weft_range_length(stop);
    }
    return self->passed_ns;
}

/* A window loses no paused time by sliding until it starts with a pause, or ends with the range. */
static void
append_worst(WeftTable *table, const WeftJvm *jvm, const GArray *stops, WeftRange range, gint64 window_ns)
{
    Meter at_start = {stops}, at_end = {stops};
    gint64 most_ns = 0, worst_ns = range.start_ns;

    for (guint i = 0; i < stops->len; i++) {
        gint64 start_ns = MIN(g_array_index(stops, WeftRange, i).start_ns, range.end_ns - window_ns);
        gint64 paused_ns = read_meter(&at_end, start_ns + window_ns) - read_meter(&at_start, start_ns);

        worst_ns = paused_ns > most_ns ? start_ns : worst_ns;
        most_ns = MAX(most_ns, paused_ns);
    }
    weft_table_append(table, (WeftTableCell[]){weft_table_integer(window_ns),
                                               weft_table_real((double)(window_ns - most_ns) / (double)window_ns),
                                               weft_table_integer(most_ns), weft_table_integer(worst_ns),
                                               weft_table_text(jvm->log->name)});
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, .range = {worst_ns, worst_ns + window_ns}});
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange asked)
{
    static const gint64 windows_ms[] = {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000, 60000};
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) jvms = weft_jvm_list(experiment);

    for (guint i = 0; i < jvms->len; i++) {
        const WeftJvm *jvm = &g_array_index(jvms, WeftJvm, i);
        WeftRange range = weft_range_intersect(weft_jvm_open_range(experiment, asked), jvm->record->range);

        if (weft_range_is_empty(range) || jvm->record->lanes[WEFT_TOPIC_PAUSE][0] == WEFT_ATTRIBUTE_ROOT)
            continue;

        g_autoptr(GArray) stops = list_stops(jvm, range);

        for (gsize k = 0; k < G_N_ELEMENTS(windows_ms) && windows_ms[k] * WEFT_NS_PER_MS < weft_range_length(range);
             k++)
            append_worst(table, jvm, stops, range, windows_ms[k] * WEFT_NS_PER_MS);
        append_worst(table, jvm, stops, range, weft_range_length(range));
    }
    return table;
}

const WeftOutput weft_jvm_utilization_output = {
    .id = "jvm-utilization",
    .title = N_("JVM Utilization"),
    .description = N_("The least share that pauses left to the program, in any window of each length"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_jvm_analysis),
    .build_table = build_table,
};
