#include "fused/stolen-time.h"
#include "kernel-analysis.h"
#include "kernel-facts.h"
#include "kernel-timeline.h"
#include "machines/machines.h"
#include "network/packet-arrows.h"
#include "process-tree.h"

#include <glib/gi18n.h>

/* A process that ran at least so many commands, all in such a small part of the trace, starts folded. Its rows would be
 * nearly empty, and push out of sight what took the time. */
#define MIN_FOLDED_CHILDREN 8
#define FOLDED_LIFE_DIVISOR 10

static const WeftArrowKind arrow_kinds[] = {
    [WEFT_LINK_WAKE_UP] = WEFT_ARROW_WAKE_UP,
    [WEFT_LINK_FORK] = WEFT_ARROW_FORK,
    [WEFT_LINK_HAND_OVER] = WEFT_ARROW_HAND_OVER,
};

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    const WeftKernelResults *kernel = weft_kernel_timeline_get_host(timeline, row);
    guint64 name = weft_state_of(interval.value) == WEFT_STATE_LOST ? 0 : weft_detail_of(interval.value);

    if (weft_state_of(interval.value) == WEFT_THREAD_STOLEN)
        return (WeftCaption){
            weft_stolen_time_get_caption(((const WeftKernelTimeline *)timeline)->stolen, interval.value),
            .thread = row->thread};
    return (WeftCaption){.text = weft_strings_get(kernel->strings, name), .thread = row->thread};
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const WeftKernelResults *kernel = weft_kernel_timeline_get_host(timeline, row);
    WeftThreadNumber thread = weft_thread_id_get_number(row->thread);

    if (weft_state_of(interval.value) == WEFT_THREAD_STOLEN) {
        weft_stolen_time_add_facts(((const WeftKernelTimeline *)timeline)->stolen, row->thread, interval.range, facts);
        weft_kernel_facts_add_identity(facts, kernel, thread, interval.range.start_ns);
        return;
    }
    weft_kernel_facts_add_activity(facts, kernel, interval.value);
    weft_kernel_facts_add_scheduling(facts, kernel, thread, interval);
    weft_kernel_facts_add_identity(facts, kernel, thread, interval.range.start_ns);
}

static void
add_links(const WeftTimeline *timeline, const WeftKernelResults *kernel, const GArray *links, GArray *arrows)
{
    for (guint i = 0; i < links->len; i++) {
        const WeftLink *link = &g_array_index(links, WeftLink, i);

        if (link->kind >= G_N_ELEMENTS(arrow_kinds))
            continue;

        WeftArrow arrow = {
            link->time_ns,
            weft_timeline_find_thread(timeline, weft_thread_id_make(kernel, link->from)),
            weft_timeline_find_thread(timeline, weft_thread_id_make(kernel, link->to)),
            arrow_kinds[link->kind],
        };

        g_array_append_val(arrows, arrow);
    }
}

static void
add_all_arrows(const WeftTimeline *timeline, WeftRange range, guint limit, GArray *arrows)
{
    const GArray *hosts = ((const WeftKernelTimeline *)timeline)->hosts;
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(WeftLink));
    guint64 count = 0;

    for (guint i = 0; i < hosts->len; i++)
        count += weft_links_count(g_array_index(hosts, WeftKernelResults, i).links, range);
    for (guint i = 0; i < hosts->len && count <= limit; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);

        weft_links_collect(kernel->links, range, g_array_set_size(links, 0));
        add_links(timeline, kernel, links, arrows);
    }
}

static void
add_arrows(const WeftTimeline *timeline, const WeftPixelGrid *grid, WeftThreadId thread, guint limit, GArray *arrows)
{
    const WeftKernelTimeline *self = (const WeftKernelTimeline *)timeline;
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->hosts, thread);

    if (self->packets != NULL)
        weft_packet_arrows_add(self->packets, self, grid, thread, limit, arrows);
    if (thread == WEFT_NO_THREAD)
        add_all_arrows(timeline, grid->range, limit, arrows);
    if (kernel == NULL)
        return;

    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(WeftLink));

    for (guint kind = 0; kind < G_N_ELEMENTS(arrow_kinds); kind++) {
        for (WeftLinkEnd end = WEFT_LINK_FROM; end <= WEFT_LINK_TO; end++)
            weft_links_collect_per_pixel(kernel->links, (WeftLinkQuery){end, weft_thread_id_get_number(thread), kind},
                                         grid, links);
    }
    add_links(timeline, kernel, links, arrows);
}

static gboolean
is_brief_script(const WeftKernelResults *kernel, const GArray *entries, guint index)
{
    const WeftTreeEntry *entry = &g_array_index(entries, WeftTreeEntry, index);
    gint64 brief_ns =
        weft_range_length(weft_history_get_extent(kernel->history, kernel->cpus[0].state)) / FOLDED_LIFE_DIVISOR;
    guint count = 0;

    for (; index + count < entries->len && (count == 0 || entry[count].parent == entry->thread); count++) {
        const WeftThreadRecord *record = &kernel->threads[entry[count].thread];

        if (!record->is_born_in_trace || record->leader != WEFT_NOBODY ||
            weft_range_length(weft_kernel_results_get_life(kernel, entry[count].thread)) > brief_ns)
            return FALSE;
    }
    return count > MIN_FOLDED_CHILDREN;
}

static void
add_rows(WeftTimeline *timeline, const WeftKernelResults *kernel, guint heading)
{
    g_autoptr(GArray) entries = weft_process_tree_list(kernel);
    g_autofree guint *rows = g_new(guint, kernel->end_thread);

    rows[WEFT_NOBODY] = heading;
    for (guint i = 0; i < entries->len; i++) {
        WeftTreeEntry entry = g_array_index(entries, WeftTreeEntry, i);

        rows[entry.thread] = weft_kernel_timeline_add_thread(timeline, kernel, entry.thread, rows[entry.parent],
                                                             is_brief_script(kernel, entries, i));
    }
}

static void
clear(WeftTimeline *timeline)
{
    g_clear_pointer(&((WeftKernelTimeline *)timeline)->packets, weft_packets_free);
    g_clear_pointer(&((WeftKernelTimeline *)timeline)->stolen, weft_stolen_time_free);
    weft_kernel_timeline_clear(timeline);
}

const WeftTimelineClass weft_control_flow_class = {
    .clear = clear,
    .add_facts = add_facts,
    .get_caption = get_caption,
    .add_arrows = add_arrows,
    .get_running_thread = weft_kernel_timeline_get_running_thread,
};

static WeftTimeline *
build_timeline(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftAttributeType *const legend[] = {&weft_kernel_types[WEFT_TYPE_THREAD_STATE], NULL};
    WeftTimeline *timeline = weft_kernel_timeline_new(&weft_control_flow_class, experiment, add_rows);

    timeline->legend = legend;
    if (weft_experiment_get_n_hosts(experiment) > 1) {
        ((WeftKernelTimeline *)timeline)->packets = weft_packets_new(experiment);
        ((WeftKernelTimeline *)timeline)->stolen = weft_stolen_time_mark(timeline, experiment);
    }
    timeline->can_hide_idle_rows = TRUE;
    return timeline;
}

const WeftOutput weft_control_flow_output = {
    .id = "control-flow",
    .title = N_("Control Flow"),
    .description = N_("What each thread was doing, in the tree of processes"),
    .kind = WEFT_OUTPUT_TIMELINE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES),
    .helper_between_hosts = &weft_packet_analysis,
    .build_timeline = build_timeline,
    .add_warnings = weft_machines_doubt_setting,
};
