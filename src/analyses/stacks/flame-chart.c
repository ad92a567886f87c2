#include "flow-arrows.h"
#include "frame-facts.h"
#include "kernel/kernel-analysis.h"
#include "kernel/kernel-facts.h"
#include "kernel/placement.h"
#include "order.h"
#include "stack-analysis.h"
#include "stack-set.h"

#include <glib/gi18n.h>

/* A row's key is its trace, its role and an attribute. */
#define KEY_OF_PROCESS (G_GUINT64_CONSTANT(1) << 32)

#define MANY_LANES 8

typedef struct {
    WeftTimeline base;
    WeftStackSet *set;
    const WeftStackPart **parts; /* by trace */
    guint **first_rows;          /* by trace, then by a stack's folder */
} FlameChart;

static void
clear(WeftTimeline *timeline)
{
    FlameChart *self = (FlameChart *)timeline;

    for (guint i = 0; i < weft_experiment_get_n_traces(self->set->experiment); i++)
        g_free(self->first_rows[i]);
    g_free((gpointer)self->first_rows);
    g_free((gpointer)self->parts);
    weft_stack_set_free(self->set);
}

static const WeftStackPart *
get_part(const WeftTimeline *timeline, const WeftRow *row)
{
    return ((const FlameChart *)timeline)->parts[row->key >> WEFT_ROW_KEY_TRACE_SHIFT];
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    const WeftStackPart *part = get_part(timeline, row);

    if ((row->key & WEFT_ROW_KEY_OF_STRIP) != 0) {
        guint64 name = weft_state_of(interval.value) == WEFT_STATE_LOST ? 0 : weft_detail_of(interval.value);

        return (WeftCaption){weft_strings_get(part->kernel->strings, name), .thread = row->thread};
    }

    const WeftFunction *function = part->functions[weft_frame_get_function(interval.value)];
    const char *name = function != NULL ? function->name : "";

    return (WeftCaption){name, function != NULL ? function->name_hash : 0, row->thread};
}

/* Whose level @row is. */
static const WeftStackThreadRecord *
find_thread(const WeftStackPart *part, const WeftRow *row)
{
    WeftAttribute folder = weft_history_get_parent(row->history, row->attribute);
    const WeftStackThreadRecord *thread = part->stacks.threads;

    while (thread->folder != folder)
        thread++;
    return thread;
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const WeftStackPart *part = get_part(timeline, row);
    WeftThreadNumber thread = weft_thread_id_get_number(row->thread);

    if ((row->key & WEFT_ROW_KEY_OF_STRIP) != 0) {
        weft_kernel_facts_add_activity(facts, part->kernel, interval.value);
        weft_kernel_facts_add_scheduling(facts, part->kernel, thread, interval);
    } else if (weft_frame_get_function(interval.value) != 0) {
        const WeftStackThreadRecord *record = find_thread(part, row);
        guint level = 0;

        while (part->stacks.levels[record->first_level + level] != row->attribute)
            level++;
        weft_frame_facts_add(facts, ((const FlameChart *)timeline)->set, part, record, level, interval);
    }
    if (thread != WEFT_NOBODY)
        weft_kernel_facts_add_identity(facts, part->kernel, thread, interval.range.start_ns);
}

static WeftRow
make_row(const WeftStackPart *part, guint64 key, const char *name, guint parent)
{
    return (WeftRow){weft_stack_part_make_row_key(part, key), name, .parent = parent, .host = part->host};
}

static const WeftContainers *
get_containers(const WeftStackPart *part)
{
    static const WeftContainers none = {0};

    return part->kernel != NULL ? &part->kernel->containers : &none;
}

/* A program records the pid that it has inside its container, and without pid_ns shares that with others. */
static char *
describe_process_ids(const WeftStackPart *part, const WeftStackThreadRecord *threads, guint count)
{
    gint32 pid = (gint32)threads->process;

    if (weft_containers_get_member(get_containers(part), threads->kernel_thread).vpid == pid && pid > 0) {
        WeftThreadNumber leader = weft_kernel_get_leader(part->kernel, threads->kernel_thread);

        if (leader == weft_kernel_get_leader(part->kernel, threads[count - 1].kernel_thread))
            return weft_containers_describe_ids(get_containers(part), leader, part->kernel->threads[leader].tid);
    }
    return pid >= 0 ? g_strdup_printf("%d", pid) : g_strdup("");
}

static guint
add_heading(WeftTimeline *timeline, WeftRow row, const char *ids, const char *noun)
{
    row.name = *row.name != '\0' ? row.name : noun;
    row.note = ids;
    return weft_timeline_add_row(timeline, row);
}

static void
add_levels(FlameChart *self, const WeftStackPart *part, const WeftStackThreadRecord *thread, guint parent,
           const char *only_name)
{
    gboolean has_kernel = weft_stack_part_get_kernel_state(part, thread) != WEFT_ATTRIBUTE_ROOT;
    gboolean is_of_instants = (thread->roles & WEFT_STACK_OF_INSTANTS) != 0;

    self->first_rows[part->trace][thread->folder] = self->base.rows->len;
    for (guint i = 0; i < thread->n_levels; i++) {
        WeftAttribute level = part->stacks.levels[thread->first_level + i];
        g_autofree char *depth = g_strdup_printf(_("Depth %u"), i + 1);
        WeftRow row = make_row(part, level,
                               only_name != NULL ? only_name
                               : is_of_instants  ? _("Instants")
                                                 : depth,
                               parent);

        row.note = thread->group != thread->folder && !is_of_instants && i == 0 ? _("overlapping") : "";
        row.thread = has_kernel ? weft_thread_id_make(part->kernel, thread->kernel_thread) : WEFT_NO_THREAD;
        row.history = part->stacks.history;
        row.attribute = level;
        row.is_of_instants = is_of_instants;
        weft_timeline_add_row(&self->base, row);
    }
}

static void
add_strip(WeftTimeline *timeline, const WeftStackPart *part, const WeftStackThreadRecord *thread, guint parent)
{
    static const WeftAttributeType *const legend[] = {&weft_kernel_types[WEFT_TYPE_THREAD_STATE], NULL};
    WeftRow strip = make_row(part, WEFT_ROW_KEY_OF_STRIP | thread->folder, _("Kernel"), parent);

    strip.attribute = weft_stack_part_get_kernel_state(part, thread);
    if (strip.attribute == WEFT_ATTRIBUTE_ROOT)
        return;
    strip.thread = weft_thread_id_make(part->kernel, thread->kernel_thread);
    strip.history = part->kernel->history;
    weft_timeline_add_row(timeline, strip);
    timeline->legend = legend;
}

/* A thread or a track. One that is a single row needs no heading, unless that is to show a tid. */
static void
add_group(FlameChart *self, const WeftStackPart *part, const WeftStackThreadRecord *lanes, guint n_lanes, guint parent)
{
    const char *name = weft_strings_get(part->stacks.strings, lanes->name);
    gboolean is_track = (lanes->roles & WEFT_STACK_OF_TRACK) != 0;
    gboolean is_one_row = is_track && n_lanes == 1 && lanes->n_levels == 1;
    WeftRow heading = make_row(part, lanes->group, name, parent);
    g_autofree char *ids = weft_containers_describe_ids(get_containers(part), lanes->kernel_thread, lanes->tid);

    heading.starts_collapsed = is_track && n_lanes > MANY_LANES;
    if (!is_one_row)
        parent = add_heading(&self->base, heading, lanes->tid >= 0 ? ids : "", _("Thread"));
    for (guint i = 0; i < n_lanes; i++)
        add_levels(self, part, &lanes[i], parent, is_one_row ? name : NULL);
    add_strip(&self->base, part, lanes, parent);
}

static int
compare_threads(gconstpointer a, gconstpointer b)
{
    const WeftStackThreadRecord *first = a;
    const WeftStackThreadRecord *second = b;

    if (first->process != second->process)
        return WEFT_COMPARE(first->process, second->process);
    if (((first->roles ^ second->roles) & WEFT_STACK_OF_TRACK) != 0)
        return WEFT_COMPARE(first->roles & WEFT_STACK_OF_TRACK, second->roles & WEFT_STACK_OF_TRACK);
    if (first->tid != second->tid)
        return WEFT_COMPARE(first->tid, second->tid);
    return first->group != second->group ? WEFT_COMPARE(first->group, second->group)
                                         : WEFT_COMPARE(first->roles, second->roles);
}

/* @threads are in order. Tracks come last, under a heading of their own if there are threads too. */
static void
add_process(FlameChart *self, const WeftStackPart *part, const WeftStackThreadRecord *threads, guint count,
            guint parent)
{
    gboolean has_threads = (threads->roles & WEFT_STACK_OF_TRACK) == 0;
    guint32 name = threads->process_name != 0 || !has_threads ? threads->process_name : threads->name;
    g_autofree char *ids = describe_process_ids(part, threads, count);

    if (threads->process != WEFT_UNKNOWN_ID)
        parent = add_heading(
            &self->base,
            make_row(part, KEY_OF_PROCESS | threads->folder, weft_strings_get(part->stacks.strings, name), parent), ids,
            _("Process"));
    for (guint first = 0, end = 1; first < count; first = end++) {
        while (end < count && threads[end].group == threads[first].group)
            end++;
        if (has_threads && (threads[first].roles & WEFT_STACK_OF_TRACK) != 0) {
            WeftRow heading = make_row(part, KEY_OF_PROCESS | threads[first].folder, _("Async"), parent);

            heading.starts_collapsed = count - first > MANY_LANES;
            parent = weft_timeline_add_row(&self->base, heading);
            has_threads = FALSE;
        }
        add_group(self, part, threads + first, end - first, parent);
    }
}

static void
add_part(FlameChart *self, const WeftStackPart *part, guint parent)
{
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(WeftStackThreadRecord));

    g_array_append_vals(sorted, part->stacks.threads, part->stacks.n_threads);
    g_array_sort(sorted, compare_threads);
    self->parts[part->trace] = part;
    self->first_rows[part->trace] = g_new(guint, weft_history_get_n_attributes(part->stacks.history));
    memset(self->first_rows[part->trace], 0xff, weft_history_get_n_attributes(part->stacks.history) * sizeof(guint));

    const WeftStackThreadRecord *threads = (const WeftStackThreadRecord *)sorted->data;

    for (guint first = 0, end = 1; first < sorted->len; first = end++) {
        while (end < sorted->len && threads[end].process == threads[first].process)
            end++;
        add_process(self, part, threads + first, end - first, parent);
    }
}

static void
add_arrows(const WeftTimeline *timeline, const WeftPixelGrid *grid, G_GNUC_UNUSED WeftThreadId thread, guint limit,
           GArray *arrows)
{
    const FlameChart *self = (const FlameChart *)timeline;

    for (guint i = 0; i < self->set->parts->len; i++) {
        const WeftStackPart *part = &g_array_index(self->set->parts, WeftStackPart, i);

        weft_flow_arrows_add(arrows, timeline, part, self->first_rows[part->trace], grid->range, limit);
    }
}

static WeftTimeline *
build_timeline(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {.clear = clear, .add_facts = add_facts, .get_caption = get_caption};
    static const WeftTimelineClass class_with_flows = {
        .clear = clear, .add_facts = add_facts, .get_caption = get_caption, .add_arrows = add_arrows};
    FlameChart *self = (FlameChart *)weft_timeline_new(&class, sizeof *self);

    self->set = weft_stack_set_new(experiment);
    self->parts = g_new0(const WeftStackPart *, weft_experiment_get_n_traces(experiment));
    self->first_rows = g_new0(guint *, weft_experiment_get_n_traces(experiment));
    for (guint i = 0; i < self->set->parts->len; i++) {
        const WeftStackPart *part = &g_array_index(self->set->parts, WeftStackPart, i);
        WeftRow heading =
            make_row(part, WEFT_ATTRIBUTE_ROOT, weft_experiment_get_trace(experiment, part->trace)->name, WEFT_NO_ROW);

        add_part(self, part, self->set->parts->len > 1 ? weft_timeline_add_row(&self->base, heading) : WEFT_NO_ROW);
        if (weft_links_count(part->stacks.flows, (WeftRange){G_MININT64, G_MAXINT64}) > 0)
            self->base.class = &class_with_flows;
    }
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}

const WeftOutput weft_call_stack_output = {
    .id = "call-stack",
    .title = N_("Call Stack"),
    .description = N_("The functions that each thread was in, over what the kernel saw of it"),
    .kind = WEFT_OUTPUT_TIMELINE,
    .analyses = WEFT_ANALYSES(&weft_stack_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_timeline = build_timeline,
};
