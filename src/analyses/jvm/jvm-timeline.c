#include "jvm-analysis.h"
#include "jvm-results.h"
#include "kernel/kernel-analysis.h"
#include "kernel/kernel-facts.h"
#include "kernel/kernel-timeline.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

#define CONCURRENT "Concurrent "

/* A row's key is its JVM, one of these, and a number. */
typedef enum {
    KEY_JVM,
    KEY_LANE,
    KEY_ROLE,
    KEY_THREAD,
} KeyKind;

typedef struct {
    WeftKernelTimeline base;
    const WeftResults *results;
    const WeftStrings *strings;
} Timeline;

/* Apart from those of a thread's states, and fit for a light or a dark background. */
static const guint32 colours[WEFT_N_MARK_STATES] = {
    [WEFT_MARK_YOUNG] = 0xe8708f,     [WEFT_MARK_FULL] = 0xb3244f,       [WEFT_MARK_OTHER_PAUSE] = 0x9a6fd6,
    [WEFT_MARK_PHASE] = 0xeeb0c0,     [WEFT_MARK_CONCURRENT] = 0x45aab4, [WEFT_MARK_STALL] = 0xd9622b,
    [WEFT_MARK_SAFEPOINT] = 0x7886a3, [WEFT_MARK_COMPILED] = 0xc7ab72,   [WEFT_MARK_OPTIMIZED] = 0x94672b,
    [WEFT_MARK_DISCARDED] = 0x8f8f8f,
};

/* NULL between marks, and for a state in general. */
static const WeftJvmMark *
get_mark(const WeftTimeline *timeline, WeftInterval interval)
{
    return weft_jvm_find_mark(((const Timeline *)timeline)->results, weft_detail_of(interval.value));
}

static WeftSwatch
get_swatch(G_GNUC_UNUSED const WeftTimeline *timeline, G_GNUC_UNUSED const WeftRow *row, WeftInterval interval)
{
    guint state = weft_state_of(interval.value);

    return state != WEFT_STATE_NONE && state < WEFT_N_MARK_STATES ? (WeftSwatch){colours[state], WEFT_OPAQUE}
                                                                  : (WeftSwatch){0};
}

static char *
dup_label(const WeftTimeline *timeline, G_GNUC_UNUSED const WeftRow *row, WeftInterval interval)
{
    const WeftStrings *strings = ((const Timeline *)timeline)->strings;
    const WeftJvmMark *mark = get_mark(timeline, interval);
    guint state = weft_state_of(interval.value);

    if (mark == NULL || mark->name == 0)
        return g_strdup(
            state != WEFT_STATE_NONE && state < WEFT_N_MARK_STATES ? _(weft_jvm_lane_type.states[state].label) : "");

    const char *name = weft_strings_get(strings, mark->name);

    /* Their row says so, and a narrow bar would show nothing else. */
    if (mark->topic == WEFT_TOPIC_CONCURRENT && g_str_has_prefix(name, CONCURRENT))
        name += strlen(CONCURRENT);
    return mark->detail == 0 ? g_strdup(name)
                             : g_strdup_printf("%s (%s)", name, weft_strings_get(strings, mark->detail));
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    guint64 name = weft_state_of(interval.value) == WEFT_STATE_LOST ? 0 : weft_detail_of(interval.value);

    return (WeftCaption){weft_strings_get(weft_kernel_timeline_get_host(timeline, row)->strings, name),
                         .thread = row->thread};
}

static void
add_number(GArray *facts, const char *title, gint64 number)
{
    if (number != WEFT_JVM_UNTOLD)
        weft_facts_add(facts, (WeftFact){title, g_strdup_printf("%" G_GINT64_FORMAT, number)});
}

static void
add_size(GArray *facts, const char *title, gint64 bytes)
{
    if (bytes != WEFT_JVM_UNTOLD)
        weft_facts_add(facts, (WeftFact){title, weft_format_quantity((double)bytes, "B")});
}

static void
add_mark_facts(const Timeline *self, const WeftJvmMark *mark, WeftRange drawn, GArray *facts)
{
    gboolean is_compilation = mark->topic == WEFT_TOPIC_COMPILATION;

    if (mark->cause != 0)
        weft_facts_add(facts,
                       (WeftFact){_("Cause"), weft_text_dup_printable(weft_strings_get(self->strings, mark->cause))});
    if (weft_range_length(drawn) != mark->duration_ns)
        weft_facts_add(facts,
                       (WeftFact){_("Logged duration"), is_compilation ? g_strdup(_("None: only the start is known"))
                                                                       : weft_format_duration(mark->duration_ns)});
    if (mark->reaching_ns != WEFT_JVM_UNTOLD)
        weft_facts_add(facts, (WeftFact){_("Time to reach it"), weft_format_duration(mark->reaching_ns)});
    add_size(facts, _("Heap before"), mark->heap_before_bytes);
    add_size(facts, _("Heap after"), mark->heap_after_bytes);
    add_size(facts, _("Heap capacity"), mark->heap_capacity_bytes);
    add_number(facts, is_compilation ? _("Compilation") : _("Collection"), mark->id);
    add_number(facts, _("Tier"), mark->tier);
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    if (row->style == WEFT_ROW_STATES) {
        const WeftKernelResults *kernel = weft_kernel_timeline_get_host(timeline, row);
        WeftThreadNumber thread = weft_thread_id_get_number(row->thread);

        weft_kernel_facts_add_activity(facts, kernel, interval.value);
        weft_kernel_facts_add_scheduling(facts, kernel, thread, interval);
        weft_kernel_facts_add_identity(facts, kernel, thread, interval.range.start_ns);
        return;
    }

    const WeftJvmMark *mark = get_mark(timeline, interval);

    if (mark != NULL)
        add_mark_facts((const Timeline *)timeline, mark, interval.range, facts);
}

static WeftRow
make_row(const WeftJvm *jvm, KeyKind kind, guint32 number, guint parent)
{
    return (WeftRow){.key = (guint64)jvm->record->log << 34 | (guint64)kind << 32 | number,
                     .parent = parent,
                     .host = jvm->log->host};
}

static void
add_lanes(WeftTimeline *timeline, const WeftJvm *jvm, WeftJvmTopic topic, guint parent)
{
    static const char *const titles[WEFT_N_TOPICS] = {
        N_("Pauses"), N_("Phases"),     N_("Cycles"),      N_("Concurrent phases"),
        N_("Stalls"), N_("Safepoints"), N_("Compilations")};
    const WeftAttribute *lanes = jvm->record->lanes[topic];

    for (guint lane = 0; lane < WEFT_JVM_MAX_LANES && lanes[lane] != WEFT_ATTRIBUTE_ROOT; lane++) {
        WeftRow row = make_row(jvm, KEY_LANE, lanes[lane], parent);
        g_autofree char *name = lane == 0 ? g_strdup(_(titles[topic])) : g_strdup_printf(_("Level %u"), lane + 1);

        row.name = name;
        row.history = weft_results_get_history(jvm->results);
        row.attribute = lanes[lane];
        row.style = WEFT_ROW_LABELLED_VALUES;

        guint index = weft_timeline_add_row(timeline, row);

        parent = lane == 0 ? index : parent;
    }
}

static void
add_role(WeftTimeline *timeline, const WeftJvm *jvm, WeftJvmRole role, guint parent)
{
    static const char *const titles[WEFT_N_JVM_ROLES] = {N_("Application threads"), N_("GC threads"),
                                                         N_("Compiler threads"), N_("VM threads")};
    WeftRow heading = make_row(jvm, KEY_ROLE, role, parent);
    guint group = WEFT_NO_ROW;

    heading.name = _(titles[role]);
    for (guint i = 0; i < jvm->threads->len; i++) {
        WeftJvmThread thread = g_array_index(jvm->threads, WeftJvmThread, i);
        const WeftThreadRecord *record = &jvm->kernel.threads[thread.number];
        char tid[16];

        if (thread.role != role)
            continue;
        group = group != WEFT_NO_ROW ? group : weft_timeline_add_row(timeline, heading);

        WeftRow row = make_row(jvm, KEY_THREAD, thread.number, group);

        g_snprintf(tid, sizeof tid, "%d", record->tid);
        row.name = record->name != 0 ? weft_strings_get(jvm->kernel.strings, record->name) : _("(unnamed)");
        row.note = tid;
        row.thread = weft_thread_id_make(&jvm->kernel, thread.number);
        row.history = jvm->kernel.history;
        row.attribute = record->folder + WEFT_THREAD_STATE;
        weft_timeline_add_row(timeline, row);
    }
}

static guint
add_heading(WeftTimeline *timeline, const WeftJvm *jvm)
{
    WeftRow heading = make_row(jvm, KEY_JVM, 0, WEFT_NO_ROW);
    g_autofree char *pid = jvm->pid != WEFT_JVM_UNTOLD ? g_strdup_printf("%" G_GINT64_FORMAT, jvm->pid) : NULL;

    heading.name = jvm->log->name;
    heading.note = pid;
    return weft_timeline_add_row(timeline, heading);
}

static void
add_jvm(WeftTimeline *timeline, const WeftJvm *jvm, guint parent)
{
    static const WeftAttributeType *const legend[] = {&weft_kernel_types[WEFT_TYPE_THREAD_STATE], NULL};

    for (WeftJvmTopic topic = 0; topic < WEFT_N_TOPICS; topic++)
        add_lanes(timeline, jvm, topic, parent);
    for (WeftJvmRole role = 0; role < WEFT_N_JVM_ROLES; role++)
        add_role(timeline, jvm, role, parent);
    if (jvm->threads->len > 0)
        timeline->legend = legend;
}

static WeftTimeline *
build_timeline(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {
        .clear = weft_kernel_timeline_clear,
        .add_facts = add_facts,
        .get_caption = get_caption,
        .get_swatch = get_swatch,
        .dup_label = dup_label,
        .get_running_thread = weft_kernel_timeline_get_running_thread,
    };
    WeftTimeline *timeline = weft_timeline_new(&class, sizeof(Timeline));
    Timeline *self = (Timeline *)timeline;
    g_autoptr(GArray) jvms = weft_jvm_list(experiment);
    guint states = 0;

    weft_kernel_timeline_init(&self->base, experiment);
    for (guint i = 0; i < jvms->len; i++) {
        const WeftJvm *jvm = &g_array_index(jvms, WeftJvm, i);

        self->results = jvm->results;
        self->strings = weft_results_get_strings(jvm->results);
        states |= jvm->record->states;
        add_jvm(timeline, jvm, jvms->len > 1 ? add_heading(timeline, jvm) : WEFT_NO_ROW);
    }
    for (guint state = WEFT_MARK_YOUNG; state < WEFT_N_MARK_STATES; state++) {
        if (states >> state & 1)
            weft_timeline_add_key(timeline, _(weft_jvm_lane_type.states[state].label),
                                  (WeftSwatch){colours[state], WEFT_OPAQUE});
    }
    timeline->can_hide_idle_rows = timeline->legend != NULL;
    weft_timeline_finish_rows(timeline);
    return timeline;
}

const WeftOutput weft_jvm_output = {
    .id = "jvm",
    .title = N_("JVM"),
    .description = N_("Pauses, phases, safepoints and compilations, above the JVM's threads by role"),
    .kind = WEFT_OUTPUT_TIMELINE,
    .analyses = WEFT_ANALYSES(&weft_jvm_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_timeline = build_timeline,
};
