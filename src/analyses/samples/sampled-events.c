/* Which events were sampled, and whose samples of each may be added up. */
#include "order.h"
#include "sample-analysis.h"
#include "sample-schema.h"

#include <glib/gi18n.h>

/* Text may have its times in microseconds. */
#define SAME_TIME_NS 1000

static int
compare_counts(gconstpointer a, gconstpointer b, gpointer counts)
{
    gsize first = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, *(const char *const *)a));
    gsize second = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, *(const char *const *)b));

    return WEFT_COMPARE(second, first);
}

GStrv
weft_samples_dup_events(const WeftExperiment *experiment)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *names = g_ptr_array_new();

    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        WeftSampleResults part = weft_sample_results_of(experiment, trace);

        for (guint i = 0; i < part.n_events; i++) {
            const char *name = weft_strings_get(part.strings, part.events[i].name);
            gsize count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, name)) + part.events[i].count;

            if (g_hash_table_insert(counts, (char *)name, GSIZE_TO_POINTER(count)))
                g_ptr_array_add(names, g_strdup(name));
        }
    }
    g_ptr_array_sort_with_data(names, compare_counts, counts);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

static const WeftSampleEvent *
find_event(const WeftSampleResults *part, const char *name)
{
    for (guint i = 0; i < part->n_events; i++) {
        if (g_str_equal(weft_strings_get(part->strings, part->events[i].name), name))
            return &part->events[i];
    }
    return NULL;
}

/* The earlier trace that has the same samples of @event as @trace, as a perf.data has those of its text; or NULL. */
static const WeftTrace *
find_original(const WeftExperiment *experiment, guint trace, const char *event)
{
    const WeftTrace *own = weft_experiment_get_trace(experiment, trace);
    WeftSampleResults part = weft_sample_results_of(experiment, trace);
    const WeftSampleEvent *samples = find_event(&part, event);

    for (guint i = 0; i < trace && samples != NULL && weft_store_get_info(own->store)->has_clock; i++) {
        const WeftTrace *other = weft_experiment_get_trace(experiment, i);
        WeftSampleResults other_part = weft_sample_results_of(experiment, i);
        const WeftSampleEvent *other_samples = find_event(&other_part, event);
        gint64 distance_ns = (weft_trace_get_range(own).start_ns - own->shift_ns) -
                             (weft_trace_get_range(other).start_ns - other->shift_ns);

        if (other_samples != NULL && other_samples->count == samples->count && ABS(distance_ns) < SAME_TIME_NS)
            return other;
    }
    return NULL;
}

/* The first trace with samples of @event, if only one of it and @trace weighs them in nanoseconds; or NULL. */
static const WeftTrace *
find_other_unit(const WeftExperiment *experiment, guint trace, const char *event)
{
    WeftSampleResults part = weft_sample_results_of(experiment, trace);
    const WeftSampleEvent *samples = find_event(&part, event);

    for (guint i = 0; i < trace && samples != NULL; i++) {
        WeftSampleResults other_part = weft_sample_results_of(experiment, i);
        const WeftSampleEvent *first = find_event(&other_part, event);

        if (first != NULL)
            return first->is_time != samples->is_time ? weft_experiment_get_trace(experiment, i) : NULL;
    }
    return NULL;
}

const WeftSampleEvent *
weft_samples_find_counted(const WeftExperiment *experiment, guint trace, const char *event)
{
    WeftSampleResults part = weft_sample_results_of(experiment, trace);

    if (find_original(experiment, trace, event) != NULL || find_other_unit(experiment, trace, event) != NULL)
        return NULL;
    return find_event(&part, event);
}

/* NULL if all its samples count. */
static char *
dup_omission(const WeftExperiment *experiment, guint trace, const GStrv events)
{
    const char *path = weft_experiment_get_trace(experiment, trace)->path;

    for (char *const *event = events; *event != NULL; event++) {
        const WeftTrace *other = find_original(experiment, trace, *event);

        if (other != NULL)
            return g_strdup_printf(_("%s has the same samples as %s; they are counted once"), path, other->path);
        other = find_other_unit(experiment, trace, *event);
        if (other != NULL)
            return g_strdup_printf(_("%s weighs its samples of %s in another unit than %s; they are left out"), path,
                                   *event, other->path);
    }
    return NULL;
}

void
weft_samples_add_warnings(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings)
{
    g_auto(GStrv) events = weft_samples_dup_events(experiment);

    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        char *omission = dup_omission(experiment, trace, events);

        if (omission != NULL)
            g_ptr_array_add(warnings, omission);
    }
}
