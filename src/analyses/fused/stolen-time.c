#include "stolen-time.h"

#include "history-writer.h"
#include "scratch-results.h"
#include "text.h"
#include "thieves.h"

#include <glib/gi18n.h>

#define MAX_TOLD_THIEVES 4

G_STATIC_ASSERT(WEFT_THREAD_STOLEN < WEFT_MAX_STATES);

struct WeftStolenTime {
    WeftLayers *layers;
    WeftResults *results;
    const WeftAttributeType *legend[2];
};

const WeftAttributeType *
weft_stolen_time_get_type(void)
{
    static WeftState states[WEFT_THREAD_STOLEN + 1];
    static const WeftAttributeType type = {WEFT_VALUE_STATE, WEFT_SUMMARY_STATES, states, G_N_ELEMENTS(states)};
    static gsize is_filled;

    if (g_once_init_enter(&is_filled)) {
        memcpy(states, weft_kernel_types[WEFT_TYPE_THREAD_STATE].states, WEFT_N_THREAD_STATES * sizeof *states);
        states[WEFT_THREAD_STOLEN] =
            (WeftState){"stolen", N_("Only seemed to run"), WEFT_LOOK_GUEST, WEFT_GUEST_PATTERN_STOLEN};
        g_once_init_leave(&is_filled, TRUE);
    }
    return &type;
}

static gboolean
is_absence(const WeftFate *fate)
{
    return weft_fate_is_theft(fate) || fate->kind == WEFT_FATE_ASLEEP;
}

/* The first stretch of @range for which @thread's vCPU has no CPU; empty if there is none. */
static WeftRange
find_absence(const WeftLayers *layers, const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range)
{
    WeftRange absence = {range.start_ns, range.start_ns};

    while (absence.end_ns < range.end_ns) {
        WeftFate fate = weft_layers_find_fate(layers, kernel, thread, absence.end_ns);

        if (!is_absence(&fate) && !weft_range_is_empty(absence))
            break;
        absence.end_ns = MIN(fate.runner.end_ns, range.end_ns);
        if (!is_absence(&fate))
            absence.start_ns = absence.end_ns;
    }
    return absence;
}

static char *
make_caption(const WeftLayers *layers, const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange absence)
{
    g_autoptr(GArray) thieves = weft_thieves_list(layers, kernel, thread, absence);

    if (thieves->len == 0)
        return g_strdup(_("vCPU asleep"));

    const WeftThief *worst = &g_array_index(thieves, WeftThief, 0);
    g_autofree char *name = weft_runner_dup_name(&worst->runner, worst->latest.end_ns - 1);

    if (name == NULL)
        return g_strdup("");
    /* Translators: a thread, and the host that it is on. */
    return g_strdup_printf(_("stolen by %s on %s"), name,
                           weft_experiment_get_host(layers->experiment, worst->runner.kernel->host)->name);
}

/* Of WeftInterval. */
static GArray *
list_absences(const WeftLayers *layers, const WeftKernelResults *kernel, const WeftRow *row, WeftStringPool *strings)
{
    GArray *absences = g_array_new(FALSE, FALSE, sizeof(WeftInterval));
    WeftThreadNumber thread = weft_thread_id_get_number(row->thread);
    WeftIntervalIter states;

    weft_interval_iter_init(&states, row->history, row->attribute, (WeftRange){G_MININT64, G_MAXINT64});
    for (WeftInterval state; weft_interval_iter_next(&states, &state);) {
        while (weft_state_is_among(state.value, WEFT_STATES_ON_CPU)) {
            WeftInterval absence = {find_absence(layers, kernel, thread, state.range)};

            if (weft_range_is_empty(absence.range))
                break;

            g_autofree char *caption = make_caption(layers, kernel, thread, absence.range);

            absence.value =
                weft_state_value(WEFT_THREAD_STOLEN, weft_string_pool_add(strings, caption, strlen(caption)));
            g_array_append_val(absences, absence);
            state.range.start_ns = absence.range.end_ns;
        }
    }
    return absences;
}

/* Each of @absences lies within one of the row's intervals. */
static WeftAttribute
write_states(WeftHistoryWriter *out, const WeftRow *row, const GArray *absences)
{
    WeftAttribute attribute = weft_history_writer_add(out, WEFT_ATTRIBUTE_ROOT, "state", 0);
    WeftRange extent = weft_history_get_extent(row->history, row->attribute);
    const WeftInterval *absence = &g_array_index(absences, WeftInterval, 0), *end = absence + absences->len;
    WeftIntervalIter states;

    weft_interval_iter_init(&states, row->history, row->attribute, extent);
    for (WeftInterval state; weft_interval_iter_next(&states, &state);) {
        if (absence == end || absence->range.start_ns > state.range.start_ns)
            weft_history_writer_set(out, attribute, state.range.start_ns, state.value);
        for (; absence < end && absence->range.start_ns < state.range.end_ns; absence++) {
            weft_history_writer_set(out, attribute, absence->range.start_ns, absence->value);
            if (absence->range.end_ns < state.range.end_ns)
                weft_history_writer_set(out, attribute, absence->range.end_ns, state.value);
        }
    }
    weft_history_writer_close(out, attribute, extent.end_ns);
    return attribute;
}

/* Fills in @attributes for the rows that get new states. */
static WeftResults *
write_rows(const WeftLayers *layers, const WeftTimeline *timeline, WeftAttribute *attributes, GError **error)
{
    static WeftSchema schema;
    static gsize is_filled;

    if (g_once_init_enter(&is_filled)) {
        schema = (WeftSchema){weft_stolen_time_get_type(), 1};
        g_once_init_leave(&is_filled, TRUE);
    }

    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("stolen time"), &schema, error);

    if (scratch == NULL)
        return NULL;
    for (guint i = 0; i < timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        if (row->thread == WEFT_NO_THREAD || row->history == NULL || !weft_layers_is_guest(layers, row->host))
            continue;

        g_autoptr(GArray) absences = list_absences(layers, weft_kernel_results_find(layers->hosts, row->host), row,
                                                   weft_results_writer_get_strings(scratch->out));

        if (absences->len > 0)
            attributes[i] = write_states(weft_results_writer_get_history(scratch->out), row, absences);
        if (!weft_results_writer_flush(scratch->out, error))
            return NULL;
    }
    return weft_results_writer_finish(scratch->out, error);
}

WeftStolenTime *
weft_stolen_time_mark(WeftTimeline *timeline, const WeftExperiment *experiment)
{
    g_autoptr(WeftLayers) layers = weft_layers_new(experiment);

    if (!layers->has_vms)
        return NULL;

    g_autofree WeftAttribute *attributes = g_new0(WeftAttribute, timeline->rows->len);
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftResults) results = write_rows(layers, timeline, attributes, &error);
    gboolean has_marks = FALSE;

    if (results == NULL) {
        g_warning("%s", error->message);
        return NULL;
    }
    for (guint i = 0; i < timeline->rows->len; i++) {
        WeftRow *row = &g_array_index(timeline->rows, WeftRow, i);

        if (attributes[i] == WEFT_ATTRIBUTE_ROOT)
            continue;
        row->history = weft_results_get_history(results);
        row->attribute = attributes[i];
        has_marks = TRUE;
    }
    if (!has_marks)
        return NULL;

    WeftStolenTime *self = g_new(WeftStolenTime, 1);

    *self = (WeftStolenTime){g_steal_pointer(&layers), g_steal_pointer(&results), {weft_stolen_time_get_type()}};
    timeline->legend = self->legend;
    return self;
}

void
weft_stolen_time_free(WeftStolenTime *self)
{
    weft_results_unref(self->results);
    weft_layers_free(self->layers);
    g_free(self);
}

const char *
weft_stolen_time_get_caption(const WeftStolenTime *self, guint64 value)
{
    return weft_strings_get(weft_results_get_strings(self->results), weft_detail_of(value));
}

void
weft_stolen_time_add_facts(const WeftStolenTime *self, WeftThreadId thread, WeftRange range, GArray *facts)
{
    const WeftLayers *layers = self->layers;
    g_autoptr(GArray) thieves = weft_thieves_list(layers, weft_kernel_results_find_thread(layers->hosts, thread),
                                                  weft_thread_id_get_number(thread), range);

    for (guint i = 0; i < MIN(thieves->len, MAX_TOLD_THIEVES); i++) {
        const WeftThief *thief = &g_array_index(thieves, WeftThief, i);
        const WeftRunner *by = &thief->runner;
        gint64 time_ns = thief->longest.start_ns;
        g_autofree char *name = by->thread != WEFT_NOBODY
                                    ? weft_kernel_results_describe_thread(by->kernel, by->thread, time_ns)
                                    : weft_runner_dup_name(by, time_ns);
        g_autofree char *host =
            weft_text_dup_printable(weft_experiment_get_host(layers->experiment, by->kernel->host)->name);
        g_autofree char *duration = weft_format_duration(thief->total_ns);

        if (name != NULL)
            weft_facts_add(facts,
                           (WeftFact){_("CPU held by"), g_strdup_printf(_("%s on %s, for %s"), name, host, duration),
                                      weft_runner_get_thread(by), time_ns});
    }
}
