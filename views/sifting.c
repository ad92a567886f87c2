#include "sifting.h"

#include "events/event-filter.h"
#include "filter-check.h"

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

WeftSifting *
weft_sifting_new(WeftFilter *filter, WeftExperiment *experiment, const GPtrArray *timelines,
                 const WeftSearchWatch *watch, GError **error)
{
    g_autoptr(WeftSifting) self = g_new(WeftSifting, 1);
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);
    Progress progress = {watch, 0, timelines->len + 1};

    *self = (WeftSifting){weft_filter_ref(filter), weft_experiment_ref(experiment), NULL,
                          g_ptr_array_new_with_free_func((GDestroyNotify)weft_matches_unref)};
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
