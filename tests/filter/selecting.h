/* selecting.h: what the tests of filters over events share. */
#pragma once

#include "cache-scratch.h"
#include "events/event-filter.h"
#include "kernel/kernel-analysis.h"
#include "loader.h"
#include "samples.h"
#include "testing.h"

static inline WeftExperiment *
load_sample(const char *name)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *path = weft_sample_dup_path(name);
    g_autoptr(GError) error = NULL;
    WeftLoadRequest request = {(const char *[]){path, NULL}, (const WeftAnalysis *[]){&weft_kernel_analysis, NULL}};
    WeftExperiment *experiment = weft_experiment_load(&request, NULL, &error);

    g_assert_no_error(error);
    return experiment;
}

static inline WeftFilter *
parse_for(const WeftEventSchema *schema, const char *text)
{
    g_autoptr(GError) error = NULL;
    WeftFilter *filter =
        weft_filter_new(text, weft_experiment_get_range(weft_event_schema_get_experiment(schema)), NULL, &error);

    if (filter == NULL)
        fail_msg("%s: %s", text, error->message);
    return filter;
}

static inline WeftEventSubset *
select_events(const WeftEventSchema *schema, const char *text)
{
    g_autoptr(WeftFilter) filter = parse_for(schema, text);
    WeftEventSubset *subset = weft_event_filter_select(filter, schema, NULL, NULL, NULL);

    assert_non_null(subset);
    return subset;
}

static inline guint64
count_events(const WeftEventSchema *schema, const char *text)
{
    g_autoptr(WeftEventSubset) subset = select_events(schema, text);

    return weft_event_subset_get_count(subset);
}

/* Of WeftListedEvent. */
static inline GArray *
list_events(WeftEventRows rows)
{
    GArray *events = g_array_new(FALSE, FALSE, sizeof(WeftListedEvent));
    g_autoptr(WeftEventList) list = weft_event_list_new_for_rows(rows, 0);

    for (WeftListedEvent listed; weft_event_list_next(list, &listed);)
        g_array_append_val(events, listed);
    return events;
}
