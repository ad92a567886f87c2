/* A line comes at the end of what it tells, and another log may tell it again, so nothing is written until all is read.
 */
#include "jvm-analysis.h"

#include "history-writer.h"
#include "jvm-merge.h"
#include "units.h"

#include <glib/gi18n.h>

/* A log tells when a compilation begins, and not how long it takes. */
#define COMPILATION_WIDTH_NS WEFT_NS_PER_MS

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    GArray *logs; /* of WeftJvmLog */
} Pass;

/* Where a mark is drawn; nowhere if @range is empty. */
typedef struct {
    WeftRange range;
    guint lane;
} Place;

static const WeftState states[WEFT_N_MARK_STATES] = {
    {"none", "", WEFT_LOOK_NONE},
    {"young", N_("Young pause"), WEFT_LOOK_HOLDER},
    {"full", N_("Full pause"), WEFT_LOOK_HOLDER},
    {"pause", N_("Other pause"), WEFT_LOOK_HOLDER},
    {"phase", N_("Phase"), WEFT_LOOK_HOLDER},
    {"concurrent", N_("Concurrent"), WEFT_LOOK_HOLDER},
    {"stall", N_("Stall"), WEFT_LOOK_HOLDER},
    {"safepoint", N_("Safepoint"), WEFT_LOOK_HOLDER},
    {"compiled", N_("Compilation"), WEFT_LOOK_HOLDER},
    {"optimized", N_("Tier 4"), WEFT_LOOK_HOLDER},
    {"discarded", N_("Code discarded"), WEFT_LOOK_HOLDER},
};

static void
append_mark_name(guint64 value, const WeftResults *results, GString *out)
{
    gsize size;
    const WeftJvmMark *marks = (const WeftJvmMark *)weft_results_get_records(results, WEFT_RECORDS_MARKS, &size);

    g_string_append(out, weft_strings_get(weft_results_get_strings(results), marks[weft_detail_of(value) - 1].name));
}

const WeftAttributeType weft_jvm_lane_type = {WEFT_VALUE_STATE, WEFT_SUMMARY_HOLDER, states, WEFT_N_MARK_STATES,
                                              append_mark_name};

static const WeftSchema schema = {&weft_jvm_lane_type, 1};

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    if (!g_str_equal(weft_store_get_info(store)->format, "jvm-log"))
        return 0;
    for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
        if (weft_jvm_class_has_marks(weft_store_get_class(store, i)))
            return 1;
    }
    return 0;
}

static void
log_clear(gpointer data)
{
    g_array_unref(((WeftJvmLog *)data)->marks);
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    Pass *self = g_new(Pass, 1);

    *self = (Pass){{setup->analysis}, setup->out, g_array_new(FALSE, FALSE, sizeof(WeftJvmLog))};
    g_array_set_clear_func(self->logs, log_clear);
    return &self->base;
}

static void
pass_free(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    g_array_unref(self->logs);
    g_free(self);
}

static void
begin_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    Pass *self = (Pass *)pass;
    const WeftTraceInfo *info = weft_store_get_info(trace->store);
    WeftJvmLog log = {
        .marks = g_array_new(FALSE, FALSE, sizeof(WeftJvmMark)),
        .range = {weft_store_get_range(trace->store).start_ns + trace->shift_ns},
        .pid = WEFT_JVM_UNTOLD,
        .number = trace->number,
        .host_name =
            weft_string_pool_add(weft_results_writer_get_strings(self->out), info->host_name, strlen(info->host_name)),
        .is_monotonic = g_str_equal(info->clock_id, WEFT_CLOCK_MONOTONIC),
    };

    g_array_append_val(self->logs, log);
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint index, G_GNUC_UNUSED GError **error)
{
    Pass *self = (Pass *)pass;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);
    g_autoptr(WeftCursor) cursor = weft_cursor_new(trace->store, chunk->first_event);
    WeftEvent event;

    for (guint i = 0; i < chunk->n_events && weft_cursor_next(cursor, &event); i++)
        weft_jvm_log_add_event(&g_array_index(self->logs, WeftJvmLog, trace->number), &event, trace->shift_ns,
                               weft_results_writer_get_strings(self->out));
    return TRUE;
}

/* The order among logs does not matter, so a chunk is read whole when it is first met. */
static gboolean
feed_merged(WeftPass *pass, const WeftFedTrace *trace, guint chunk, guint first, G_GNUC_UNUSED guint end,
            GError **error)
{
    return first > 0 || feed(pass, trace, chunk, error);
}

static gboolean
end_trace(G_GNUC_UNUSED WeftPass *pass, G_GNUC_UNUSED const WeftFedTrace *trace)
{
    return TRUE;
}

static void
publish(G_GNUC_UNUSED WeftPass *pass)
{
}

/* Marks are placed last to first, so that each comes after what encloses it. Times are rounded, so one that overlaps
 * its neighbour by less than half is cut short instead of opening a lane. */
static Place
take_place(const WeftJvmMark *mark, gint64 free_until_ns[WEFT_JVM_MAX_LANES])
{
    Place place = {weft_jvm_mark_get_range(mark)};
    gint64 middle_ns = mark->end_ns - weft_range_length(place.range) / 2;

    if (mark->topic == WEFT_TOPIC_COMPILATION)
        place.range.end_ns += COMPILATION_WIDTH_NS;
    while (place.lane + 1 < WEFT_JVM_MAX_LANES && middle_ns > free_until_ns[place.lane])
        place.lane++;
    place.range.end_ns = MIN(place.range.end_ns, free_until_ns[place.lane]);
    if (!weft_range_is_empty(place.range))
        free_until_ns[place.lane] = place.range.start_ns;
    return place;
}

static void
write_topic(WeftHistoryWriter *history, WeftAttribute folder, WeftJvmRecord *jvm, const GArray *marks,
            WeftJvmTopic topic)
{
    static const char *const names[WEFT_N_TOPICS] = {"pauses", "phases",     "cycles",      "concurrent",
                                                     "stalls", "safepoints", "compilations"};
    const WeftJvmMark *own = &g_array_index(marks, WeftJvmMark, jvm->first_mark);
    g_autofree Place *places = g_new0(Place, jvm->n_marks);
    gint64 free_until_ns[WEFT_JVM_MAX_LANES];

    for (guint lane = 0; lane < WEFT_JVM_MAX_LANES; lane++)
        free_until_ns[lane] = jvm->range.end_ns;
    for (guint i = jvm->n_marks; i > 0; i--) {
        if (own[i - 1].topic == topic)
            places[i - 1] = take_place(&own[i - 1], free_until_ns);
    }
    for (guint lane = 0; lane < WEFT_JVM_MAX_LANES && free_until_ns[lane] < jvm->range.end_ns; lane++) {
        g_autofree char *name = g_strdup_printf("%s-%u", names[topic], lane);
        WeftAttribute attribute = jvm->lanes[topic][lane] = weft_history_writer_add(history, folder, name, 0);

        weft_history_writer_set(history, attribute, jvm->range.start_ns, WEFT_STATE_NONE);
        for (guint i = 0; i < jvm->n_marks; i++) {
            if (places[i].lane != lane || weft_range_is_empty(places[i].range))
                continue;
            weft_history_writer_set(history, attribute, places[i].range.start_ns,
                                    weft_state_value(own[i].state, jvm->first_mark + i + 1));
            weft_history_writer_set(history, attribute, places[i].range.end_ns, WEFT_STATE_NONE);
        }
        weft_history_writer_close(history, attribute, jvm->range.end_ns);
    }
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;
    WeftHistoryWriter *history = weft_results_writer_get_history(self->out);
    g_autoptr(GArray) jvms = g_array_new(FALSE, FALSE, sizeof(WeftJvmRecord));
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(WeftJvmMark));

    weft_jvm_merge_logs(self->logs, jvms, marks);
    g_array_set_size(self->logs, 0);
    for (guint i = 0; i < jvms->len; i++) {
        g_autofree char *name = g_strdup_printf("%u", i);
        WeftAttribute folder = weft_history_writer_add_folder(history, WEFT_ATTRIBUTE_ROOT, name);

        for (WeftJvmTopic topic = 0; topic < WEFT_N_TOPICS; topic++)
            write_topic(history, folder, &g_array_index(jvms, WeftJvmRecord, i), marks, topic);
    }
    weft_results_writer_set_array(self->out, WEFT_RECORDS_JVMS, jvms);
    weft_results_writer_set_array(self->out, WEFT_RECORDS_MARKS, marks);
}

const WeftAnalysis weft_jvm_analysis = {
    .id = "jvm",
    .version = 1,
    .scope = WEFT_PER_EXPERIMENT,
    .schema = &schema,
    .missing = N_("It needs a JVM's log of collections, safepoints or compilations. Record one with: "
                  "java -Xlog:'gc*,safepoint,jit+compilation=debug:file=gc.log:utctime,timenanos,pid,tid,level,tags'"),
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .begin_trace = begin_trace,
    .feed = feed,
    .feed_merged = feed_merged,
    .end_trace = end_trace,
    .publish = publish,
    .finish = finish,
};
