/* Times filters on a kernel trace, compiled and event by event, and prints millions of events a second as JSON. */
#include "events/event-filter.h"
#include "kernel/kernel-analysis.h"
#include "loader.h"
#include "plain-filter.h"

#include <stdio.h>

#define N_RUNS 5

/* The interpreter reads only so many, and is checked against the compiled filter there. */
#define MAX_INTERPRETED 4000000

/* Fields of the commonest events first, numbers and text mixed. */
static const Plain predicates[] = {
    {.kind = PLAIN_GREATER, .steps = {{"ret"}}, 1, .number = 100},
    {.kind = PLAIN_EQUAL, .steps = {{"s"}}, 1, "End*"},
    {.kind = PLAIN_LESS, .steps = {{"count"}}, 1, .number = 64},
    {.kind = PLAIN_AT_LEAST, .steps = {{"bytes_req"}}, 1, .number = 200},
    {.kind = PLAIN_STARTS, .steps = {{"prev_comm"}}, 1, "kworker"},
    {.kind = PLAIN_IN, .steps = {{"fd"}}, 1, .number = 5, 9, 20},
    {.kind = PLAIN_MASKED, .steps = {{"gfp_flags"}}, 1, .number = 256, .mask = 256},
    {.kind = PLAIN_CONTAINS, .steps = {{"comm"}}, 1, "ttng"},
    {.kind = PLAIN_GREATER, .steps = {{"runtime"}}, 1, .number = 100000},
    {.kind = PLAIN_EQUAL, .steps = {{"next_tid"}}, 1, .number = 0},
    {.kind = PLAIN_EQUAL, .subject = PLAIN_OF_NAME, .text = "irq_*"},
    {.kind = PLAIN_EQUAL, .steps = {{"ptr"}}, 1, .number = 0},
    {.kind = PLAIN_GREATER, .steps = {{"order"}}, 1, .number = 0},
    {.kind = PLAIN_EQUAL, .steps = {{"target_cpu"}}, 1, .number = 1},
    {.kind = PLAIN_LESS, .steps = {{"prio"}}, 1, .number = 20},
    {.kind = PLAIN_EQUAL, .steps = {{"next_comm"}}, 1, "sh"},
    {.kind = PLAIN_EQUAL, .steps = {{"prev_state"}}, 1, .number = 2},
    {.kind = PLAIN_LESS, .steps = {{"buf"}}, 1, .number = 1000000000},
    {.kind = PLAIN_GREATER, .steps = {{"bytes_alloc"}}, 1, .number = 1000},
    {.kind = PLAIN_EQUAL, .subject = PLAIN_OF_CPU, .number = 3},
};

/* Returns the last run's matches. */
static WeftEventSubset *
time_compiled(const WeftEventSchema *schema, const char *key, const char *text)
{
    const WeftExperiment *experiment = weft_event_schema_get_experiment(schema);
    g_autoptr(WeftFilter) filter = weft_filter_new(text, weft_experiment_get_range(experiment), NULL, NULL);
    WeftEventSubset *subset = NULL;

    for (guint n_threads = 0; n_threads <= 1; n_threads++) {
        gint64 best_us = G_MAXINT64;

        for (guint i = 0; i < N_RUNS; i++) {
            g_clear_pointer(&subset, weft_event_subset_unref);

            gint64 start_us = g_get_monotonic_time();

            subset = weft_event_filter_select(filter, schema, &(WeftSelectOptions){.n_threads = n_threads}, NULL, NULL);
            best_us = MIN(best_us, g_get_monotonic_time() - start_us + 1);
        }
        printf("\"%s_%s\": %" G_GUINT64_FORMAT ",\n", key, n_threads == 0 ? "all" : "one",
               weft_experiment_get_n_events(experiment) / (guint64)best_us);
    }
    return subset;
}

/* Takes @plain. */
static void
time_both(const WeftEventSchema *schema, const char *key, Plain *plain)
{
    const WeftExperiment *experiment = weft_event_schema_get_experiment(schema);
    g_autofree char *text = plain_dup_text(plain);
    g_autoptr(WeftEventSubset) subset = time_compiled(schema, key, text);
    g_autoptr(WeftEventList) list = weft_event_list_new(experiment, 0);
    gint64 start_us = g_get_monotonic_time();
    WeftListedEvent listed = {0};
    guint64 n_matches = 0;
    guint64 count = 0;

    while (weft_event_list_next(list, &listed) &&
           ++count < MIN(MAX_INTERPRETED, weft_experiment_get_n_events(experiment)))
        n_matches += plain_accepts(plain, &listed) ? 1 : 0;
    printf("\"%s_plain\": %.2f,\n", key, (double)count / (double)(g_get_monotonic_time() - start_us));
    if (n_matches != weft_event_rows_find((WeftEventRows){experiment, subset}, listed.trace_index, listed.number))
        g_error("the two disagree on %s", text);
    plain_free(plain);
}

static Plain *
new_any_of(guint count)
{
    Plain *last = plain_new(predicates[count - 1]);

    return count == 1 ? last : plain_new((Plain){.kind = PLAIN_OR, .left = new_any_of(count - 1), .right = last});
}

int
main(int argc, char **argv)
{
    static const guint counts[] = {1, 2, 5, 10, G_N_ELEMENTS(predicates)};
    WeftLoadRequest request = {(const char *const *)argv + 1, (const WeftAnalysis *[]){&weft_kernel_analysis, NULL}};
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftExperiment) experiment = argc > 1 ? weft_experiment_load(&request, NULL, &error) : NULL;

    if (experiment == NULL) {
        fprintf(stderr, "%s\n", error != NULL ? error->message : "usage: filters TRACE");
        return 1;
    }

    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);

    printf("{\n");
    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autofree char *key = g_strdup_printf("%u", counts[i]);

        time_both(schema, key, new_any_of(counts[i]));
    }
    time_both(schema, "text", plain_new(predicates[4]));
    time_both(schema, "word", plain_new((Plain){.kind = PLAIN_SEARCH, .text = "kworker"}));
    weft_event_subset_unref(time_compiled(schema, "tid", "tid == 42"));
    weft_event_subset_unref(time_compiled(schema, "comm", "comm == kworker*"));
    printf("\"events\": %" G_GUINT64_FORMAT "}\n", weft_experiment_get_n_events(experiment));
    return 0;
}
