#include "frame-facts.h"
#include "kernel/kernel-analysis.h"
#include "kernel/kernel-facts.h"
#include "stack-analysis.h"
#include "stack-set.h"

#include <glib/gi18n.h>

/* A row's key is its trace, its role and an attribute. */
#define KEY_OF_PROCESS (G_GUINT64_CONSTANT(1) << 32)

typedef struct {
    WeftTimeline base;
    WeftStackSet *set;
    const WeftStackPart **parts; /* by trace */
} FlameChart;

static void
clear(WeftTimeline *timeline)
{
    FlameChart *self = (FlameChart *)timeline;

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
        guint level = (guint)(row - weft_timeline_get_row(timeline, row->parent)) - 1;

        weft_frame_facts_add(facts, ((const FlameChart *)timeline)->set, part, find_thread(part, row), level, interval);
    }
    if (thread != WEFT_NOBODY)
        weft_kernel_facts_add_identity(facts, part->kernel, thread, interval.range.start_ns);
}

static WeftRow
make_row(const WeftStackPart *part, guint64 key, const char *name, guint parent)
{
    return (WeftRow){weft_stack_part_make_row_key(part, key), name, .parent = parent, .host = part->host};
}

static guint
add_heading(WeftTimeline *timeline, WeftRow row, gint32 id)
{
    g_autofree char *note = g_strdup_printf("%d", id);

    row.name = *row.name != '\0' ? row.name : _("(unnamed)");
    row.note = id != WEFT_UNKNOWN_ID ? note : "";
    return weft_timeline_add_row(timeline, row);
}

static void
add_thread(WeftTimeline *timeline, const WeftStackPart *part, const WeftStackThreadRecord *thread, guint parent)
{
    static const WeftAttributeType *const legend[] = {&weft_kernel_types[WEFT_TYPE_THREAD_STATE], NULL};
    WeftAttribute state = weft_stack_part_get_kernel_state(part, thread);
    guint heading = add_heading(
        timeline, make_row(part, thread->folder, weft_strings_get(part->stacks.strings, thread->name), parent),
        thread->tid);
    WeftThreadId id =
        state != WEFT_ATTRIBUTE_ROOT ? weft_thread_id_make(part->kernel, thread->kernel_thread) : WEFT_NO_THREAD;

    for (guint i = 0; i < thread->n_levels; i++) {
        WeftAttribute level = part->stacks.levels[thread->first_level + i];
        g_autofree char *depth = g_strdup_printf(_("Depth %u"), i + 1);
        WeftRow row = make_row(part, level, depth, heading);

        row.thread = id;
        row.history = part->stacks.history;
        row.attribute = level;
        weft_timeline_add_row(timeline, row);
    }
    if (state != WEFT_ATTRIBUTE_ROOT) {
        WeftRow strip = make_row(part, WEFT_ROW_KEY_OF_STRIP | thread->folder, _("Kernel"), heading);

        strip.thread = id;
        strip.history = part->kernel->history;
        strip.attribute = state;
        weft_timeline_add_row(timeline, strip);
        timeline->legend = legend;
    }
}

static int
compare_threads(gconstpointer a, gconstpointer b)
{
    const WeftStackThreadRecord *first = a;
    const WeftStackThreadRecord *second = b;

    if (first->process != second->process)
        return first->process < second->process ? -1 : 1;
    return (first->tid > second->tid) - (first->tid < second->tid);
}

static void
add_part(WeftTimeline *timeline, const WeftStackPart *part, guint parent)
{
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(WeftStackThreadRecord));
    gint64 process = WEFT_UNKNOWN_ID;
    guint heading = parent;

    g_array_append_vals(threads, part->stacks.threads, part->stacks.n_threads);
    g_array_sort(threads, compare_threads);
    for (guint i = 0; i < threads->len; i++) {
        const WeftStackThreadRecord *thread = &g_array_index(threads, WeftStackThreadRecord, i);
        WeftRow row = make_row(part, KEY_OF_PROCESS | thread->folder,
                               weft_strings_get(part->stacks.strings, thread->name), parent);

        if (thread->process != process)
            heading = thread->process != WEFT_UNKNOWN_ID ? add_heading(timeline, row, (gint32)thread->process) : parent;
        process = thread->process;
        add_thread(timeline, part, thread, heading);
    }
}

static WeftTimeline *
build_timeline(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {.clear = clear, .add_facts = add_facts, .get_caption = get_caption};
    FlameChart *self = (FlameChart *)weft_timeline_new(&class, sizeof *self);

    self->set = weft_stack_set_new(experiment);
    self->parts = g_new0(const WeftStackPart *, weft_experiment_get_n_traces(experiment));
    for (guint i = 0; i < self->set->parts->len; i++) {
        const WeftStackPart *part = &g_array_index(self->set->parts, WeftStackPart, i);
        WeftRow heading =
            make_row(part, WEFT_ATTRIBUTE_ROOT, weft_experiment_get_trace(experiment, part->trace)->name, WEFT_NO_ROW);

        self->parts[part->trace] = part;
        add_part(&self->base, part,
                 self->set->parts->len > 1 ? weft_timeline_add_row(&self->base, heading) : WEFT_NO_ROW);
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
    .yields_to = "control-flow",
};
