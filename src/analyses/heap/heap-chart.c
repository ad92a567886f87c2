#include "heap-analysis.h"
#include "heap-results.h"
#include "order.h"
#include "track-chart.h"

#include <glib/gi18n.h>

typedef struct {
    const WeftHeapRecord *record;
    guint trace;
} Candidate;

static double
read_bytes(G_GNUC_UNUSED const WeftNumberSource *source, WeftInterval interval)
{
    return (double)interval.value;
}

static void
set_curve(WeftTrackChart *self, guint index, Candidate heap)
{
    const WeftResults *results = weft_experiment_get_results(self->experiment, &weft_heap_analysis, heap.trace);
    const char *process = weft_strings_get(weft_results_get_strings(results), heap.record->name);
    GString *name = g_string_new(NULL);

    if (weft_analysis_count_results(&weft_heap_analysis, self->experiment) > 1)
        g_string_printf(name, "%s: ", weft_analysis_get_part_name(&weft_heap_analysis, self->experiment, heap.trace));
    if (heap.record->process == WEFT_UNKNOWN_ID)
        g_string_append(name, _("All processes"));
    else
        g_string_append_printf(name, "%s %d", *process != '\0' ? process : _("Process"), (gint32)heap.record->process);
    weft_track_chart_set(self, index,
                         (WeftNumberSource){weft_results_get_history(results), heap.record->bytes, read_bytes},
                         g_string_free(name, FALSE));
}

static int
compare_peaks(gconstpointer a, gconstpointer b)
{
    guint64 first = ((const Candidate *)a)->record->peak_bytes, second = ((const Candidate *)b)->record->peak_bytes;

    return WEFT_COMPARE(second, first);
}

static WeftChart *
build_chart(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));

    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_heap_analysis, trace);
        WeftHeapResults part = results != NULL ? weft_heap_results_of(results) : (WeftHeapResults){0};

        for (gsize i = 0; i < part.n_heaps; i++)
            g_array_append_vals(candidates, &(Candidate){&part.heaps[i], trace}, 1);
    }
    g_array_sort(candidates, compare_peaks);

    WeftTrackChart *self = weft_track_chart_new(experiment, "B", candidates->len);

    for (guint i = 0; i < self->n_curves; i++)
        set_curve(self, i, g_array_index(candidates, Candidate, i));
    return &self->base;
}

const WeftOutput weft_heap_use_output = {
    .id = "heap-use",
    .title = N_("Heap Use"),
    .description = N_("The bytes that each process has allocated in the trace and not yet freed"),
    .kind = WEFT_OUTPUT_CHART,
    .analyses = WEFT_ANALYSES(&weft_heap_analysis),
    .build_chart = build_chart,
};
