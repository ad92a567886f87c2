#include "sifting.h"

#include "events/event-filter.h"
#include "filter-check.h"
#include "filters/row-filter.h"
#include "kernel/kernel-results.h"

/* Charts add up a series for each at every frame. */
#define MAX_THREADS 4096

/* The events and each timeline count alike towards the whole. */
typedef struct {
    const WeftSearchWatch *whole;
    guint stage, n_stages;
} Progress;

static void
report(double fraction, gpointer user_data)
{
    const Progress *progress = user_data;

    if (progress->whole->on_progress != NULL)
        progress->whole->on_progress((progress->stage + fraction) / progress->n_stages, progress->whole->user_data);
}

/* A thread goes by its last name. A lone word does not search its container's. */
static GArray *
find_threads(WeftFilter *filter, const WeftExperiment *experiment)
{
    static const WeftTableColumn columns[] = {{"tid", "", WEFT_COLUMN_ID},
                                              {"pid", "", WEFT_COLUMN_ID},
                                              {"comm", "", WEFT_COLUMN_TEXT},
                                              {WEFT_CONTAINER_KEY, "", WEFT_COLUMN_TEXT}};
    guint n_columns = G_N_ELEMENTS(columns) - !weft_filter_mentions(filter, WEFT_CONTAINER_KEY);
    g_autoptr(WeftRowFilter) rows = weft_row_filter_new(filter, columns, n_columns);
    g_autoptr(GArray) kernels = weft_kernel_results_list(experiment);
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(WeftThreadId));

    if (!weft_filter_check(filter, weft_row_filter_get_schema(rows), NULL, NULL))
        return threads;
    for (guint i = 0; i < kernels->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(kernels, WeftKernelResults, i);

        for (WeftThreadNumber number = 1; number < kernel->end_thread; number++) {
            const WeftThreadRecord *record = &kernel->threads[number];
            const char *container = weft_containers_name_home(&kernel->containers, number);
            WeftTableCell cells[] = {weft_table_integer(record->tid),
                                     {.is_null = record->pid == WEFT_UNKNOWN_ID, .integer = record->pid},
                                     weft_table_text(weft_strings_get(kernel->strings, record->name)),
                                     weft_table_text_if_any(container)};

            if (weft_row_filter_accepts(rows, cells))
                g_array_append_vals(threads, &(WeftThreadId){weft_thread_id_make(kernel, number)}, 1);
        }
    }
    return threads->len <= MAX_THREADS ? threads : g_array_set_size(threads, 0);
}

WeftSifting *
weft_sifting_new(WeftFilter *filter, WeftExperiment *experiment, const GPtrArray *timelines,
                 const WeftSearchWatch *watch, GError **error)
{
    g_autoptr(WeftSifting) self = g_new(WeftSifting, 1);
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);
    Progress progress = {watch, 0, timelines->len + 1};

    *self = (WeftSifting){weft_filter_ref(filter), weft_experiment_ref(experiment), NULL,
                          g_ptr_array_new_with_free_func((GDestroyNotify)weft_matches_unref),
                          find_threads(filter, experiment)};
    if (weft_filter_check(filter, weft_event_schema_get_whole(schema), NULL, NULL)) {
        self->events = weft_event_filter_select(filter, schema,
                                                &(WeftSelectOptions){.on_progress = report, .user_data = &progress},
                                                watch->cancellable, error);
        if (self->events == NULL)
            return NULL;
    }
    for (guint i = 0; i < timelines->len; i++) {
        WeftMatches *matches;

        progress.stage++;
        if (!weft_matches_search(filter, timelines->pdata[i], experiment, self->events,
                                 &(WeftSearchWatch){watch->cancellable, report, &progress}, &matches, error))
            return NULL;
        if (matches != NULL)
            g_ptr_array_add(self->matches, matches);
    }
    return g_steal_pointer(&self);
}

void
weft_sifting_free(WeftSifting *self)
{
    weft_filter_unref(self->filter);
    g_clear_pointer(&self->events, weft_event_subset_unref);
    g_ptr_array_unref(self->matches);
    g_array_unref(self->threads);
    weft_experiment_unref(self->experiment);
    g_free(self);
}

WeftMatches *
weft_sifting_find(const WeftSifting *self, const WeftTimeline *timeline)
{
    for (guint i = 0; self != NULL && i < self->matches->len; i++) {
        if (weft_matches_get_timeline(self->matches->pdata[i]) == timeline)
            return self->matches->pdata[i];
    }
    return NULL;
}

guint64
weft_sifting_count_intervals(const WeftSifting *self, const WeftTimeline *timeline)
{
    const WeftMatches *matches = weft_sifting_find(self, timeline);

    return matches != NULL && !weft_matches_are_events(matches) ? weft_matches_get_count(matches) : 0;
}
