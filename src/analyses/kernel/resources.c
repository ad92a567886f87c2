#include "cpu-turns.h"
#include "kernel-analysis.h"
#include "kernel-facts.h"
#include "kernel-timeline.h"
#include "process-tree.h"

#include <glib/gi18n.h>

static gboolean
has_type(const WeftRow *row, WeftKernelType type)
{
    return weft_history_get_type(row->history, row->attribute) == &weft_kernel_types[type];
}

/* The thread that has the CPU during @interval of one of its rows; nobody for an interrupt's own row. */
static WeftThreadNumber
find_thread(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    if (has_type(row, WEFT_TYPE_CPU_STATE)) {
        row = weft_timeline_get_row(timeline, row->parent);
        if (!weft_history_get_at(row->history, row->attribute, interval.range.start_ns, &interval))
            return WEFT_NOBODY;
    }
    return has_type(row, WEFT_TYPE_OCCUPANT) ? (WeftThreadNumber)weft_detail_of(interval.value) : WEFT_NOBODY;
}

/* By rank, so that the busiest processes never share a colour. */
static guint32
get_colour_key(const WeftTimeline *timeline, const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    const WeftKernelTimeline *self = (const WeftKernelTimeline *)timeline;
    const guint32 *ranks = self->ranks->pdata[kernel - &g_array_index(self->hosts, WeftKernelResults, 0)];

    return ranks[thread];
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    const WeftKernelResults *kernel = weft_kernel_timeline_get_host(timeline, row);
    WeftThreadNumber thread = find_thread(timeline, row, interval);
    WeftCaption caption = {.text = "", .thread = weft_thread_id_make(kernel, thread)};

    if (!has_type(row, WEFT_TYPE_OCCUPANT)) {
        caption.text = weft_strings_get(kernel->strings, weft_detail_of(interval.value));
    } else if (thread != WEFT_NOBODY) {
        caption.text = weft_kernel_results_get_name_at(kernel, thread, interval.range.end_ns - 1);
        caption.colour_key = get_colour_key(timeline, kernel, thread);
    }
    return caption;
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const WeftKernelResults *kernel = weft_kernel_timeline_get_host(timeline, row);
    WeftThreadNumber thread = find_thread(timeline, row, interval);

    if (has_type(row, WEFT_TYPE_CPU_STATE))
        weft_kernel_facts_add_activity(facts, kernel, interval.value);
    else if (!has_type(row, WEFT_TYPE_OCCUPANT))
        weft_kernel_facts_add_activity(facts, kernel, weft_state_value(WEFT_STATE_IRQ, weft_detail_of(interval.value)));
    if (thread != WEFT_NOBODY)
        weft_kernel_facts_add_identity(facts, kernel, thread,
                                       has_type(row, WEFT_TYPE_OCCUPANT) ? interval.range.end_ns - 1
                                                                         : interval.range.start_ns);
}

static void
add_lane_row(WeftTimeline *timeline, const WeftKernelResults *kernel, const WeftLaneRecord *lane, guint parent)
{
    static const char *const kinds[WEFT_N_LANE_KINDS] = {N_("IRQ"), N_("vector"), N_("softirq")};
    WeftRow row = weft_kernel_row_make(kernel, lane->attribute, parent);
    g_autofree char *id = lane->number == WEFT_UNKNOWN_ID
                              ? g_strdup(_(kinds[lane->kind]))
                              : g_strdup_printf("%s %d", _(kinds[lane->kind]), lane->number);

    row.name = lane->name != 0 ? weft_strings_get(kernel->strings, lane->name) : id;
    row.note = lane->name != 0 ? id : "";
    weft_timeline_add_row(timeline, row);
}

static void
add_rows(WeftTimeline *timeline, const WeftKernelResults *kernel, guint heading)
{
    const WeftLaneRecord *lane = kernel->lanes;

    g_ptr_array_add(((WeftKernelTimeline *)timeline)->ranks, weft_process_tree_dup_ranks(kernel));
    for (const WeftCpuRecord *cpu = kernel->cpus; cpu < kernel->cpus + kernel->n_cpus; cpu++) {
        g_autofree char *name = g_strdup_printf(_("CPU %u"), cpu->number);
        WeftRow row = weft_kernel_row_make(kernel, cpu->occupant, heading);

        row.name = name;
        row = weft_kernel_row_make(kernel, cpu->state, weft_timeline_add_row(timeline, row));
        row.name = _("State");
        row.starts_collapsed = TRUE;

        guint state_row = weft_timeline_add_row(timeline, row);

        for (; lane < kernel->lanes + kernel->n_lanes && lane->cpu == cpu->number; lane++)
            add_lane_row(timeline, kernel, lane, state_row);
    }
}

static WeftTimeline *
build_timeline(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {
        .clear = weft_kernel_timeline_clear,
        .add_facts = add_facts,
        .get_caption = get_caption,
        .add_arrows = weft_cpu_rows_add_migrations,
        .get_running_thread = weft_kernel_timeline_get_running_thread,
        .mark_turns = weft_cpu_rows_mark_turns,
    };
    static const WeftAttributeType *const legend[] = {
        &weft_kernel_types[WEFT_TYPE_OCCUPANT],
        &weft_kernel_types[WEFT_TYPE_CPU_STATE],
        &weft_kernel_types[WEFT_TYPE_SOFTIRQ_LANE],
        NULL,
    };
    WeftTimeline *timeline = weft_kernel_timeline_new(&class, experiment, add_rows);

    timeline->legend = legend;
    return timeline;
}

const WeftOutput weft_resources_output = {
    .id = "resources",
    .title = N_("Resources"),
    .description = N_("Each CPU's thread, state, IRQs and softirqs"),
    .kind = WEFT_OUTPUT_TIMELINE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_timeline = build_timeline,
};
