/* Control Flow, with the threads under their containers. */
#include "container-outputs.h"
#include "kernel/kernel-analysis.h"
#include "kernel/kernel-timeline.h"
#include "kernel/process-tree.h"

#include <glib/gi18n.h>

typedef struct {
    WeftTimeline *timeline;
    const WeftKernelResults *kernel;
    const GArray *entries; /* of WeftTreeEntry */
    guint *thread_rows;

    /* Lists in order, which end in 0: each container's entries, counted from 1, and the containers in it. */
    guint *first_entries, *next_entries;
    WeftContainerNumber *first_children, *next_siblings;
} Layout;

static WeftContainerNumber
get_home(const Layout *self, WeftThreadNumber thread)
{
    return weft_containers_get_member(&self->kernel->containers, thread).container;
}

static guint
add_heading(const Layout *self, WeftContainerNumber container, guint parent)
{
    const WeftContainers *containers = &self->kernel->containers;
    WeftRow row = weft_kernel_row_make(self->kernel, WEFT_ATTRIBUTE_ROOT, parent);
    const char *outer = weft_containers_get_name(containers, containers->records[container].parent);

    row.key = weft_container_make_row_key(self->kernel, container);
    row.name = container == WEFT_NO_CONTAINER
                   ? _("Outside containers")
                   : weft_containers_get_name(containers, container) + strlen(outer) + (*outer != '\0');
    row.note = container == WEFT_NO_CONTAINER ? "" : _("container");
    row.starts_collapsed = container == WEFT_NO_CONTAINER;
    return weft_timeline_add_row(self->timeline, row);
}

/* A thread stays under its parent only while that is the last row or above it, which a detour through another
 * container can undo. */
static guint
find_parent_row(const Layout *self, WeftTreeEntry entry, guint heading)
{
    guint above = self->timeline->rows->len - 1;

    while (above != heading && above != self->thread_rows[entry.parent])
        above = weft_timeline_get_row(self->timeline, above)->parent;
    return above;
}

static guint
add_threads(const Layout *self, WeftContainerNumber container, guint parent)
{
    guint heading = add_heading(self, container, parent);

    for (guint i = self->first_entries[container]; i != 0; i = self->next_entries[i]) {
        WeftTreeEntry entry = g_array_index(self->entries, WeftTreeEntry, i - 1);

        self->thread_rows[entry.thread] = weft_kernel_timeline_add_thread(self->timeline, self->kernel, entry.thread,
                                                                          find_parent_row(self, entry, heading), FALSE);
    }
    return heading;
}

static void
add_containers_in(const Layout *self, WeftContainerNumber outer, guint parent)
{
    for (WeftContainerNumber inner = self->first_children[outer]; inner != 0; inner = self->next_siblings[inner])
        add_containers_in(self, inner, add_threads(self, inner, parent));
}

static void
add_rows(WeftTimeline *timeline, const WeftKernelResults *kernel, guint heading)
{
    WeftContainerNumber end = kernel->containers.end;

    if (end == 0)
        return;

    g_autoptr(GArray) entries = weft_process_tree_list(kernel);
    g_autofree guint *thread_rows = g_new0(guint, kernel->end_thread);
    g_autofree guint *first_entries = g_new0(guint, end), *next_entries = g_new(guint, entries->len + 1);
    g_autofree WeftContainerNumber *first_children = g_new0(WeftContainerNumber, end);
    g_autofree WeftContainerNumber *next_siblings = g_new(WeftContainerNumber, end);
    Layout layout = {timeline,      kernel,       entries,        thread_rows,
                     first_entries, next_entries, first_children, next_siblings};

    for (guint i = entries->len; i > 0; i--) {
        WeftContainerNumber home = get_home(&layout, g_array_index(entries, WeftTreeEntry, i - 1).thread);

        next_entries[i] = first_entries[home];
        first_entries[home] = i;
    }
    for (WeftContainerNumber inner = end - 1; inner > WEFT_NO_CONTAINER; inner--) {
        next_siblings[inner] = first_children[kernel->containers.records[inner].parent];
        first_children[kernel->containers.records[inner].parent] = inner;
    }
    add_containers_in(&layout, WEFT_NO_CONTAINER, heading);
    add_threads(&layout, WEFT_NO_CONTAINER, heading);
}

static WeftTimeline *
build_timeline(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftAttributeType *const legend[] = {&weft_kernel_types[WEFT_TYPE_THREAD_STATE], NULL};
    WeftTimeline *timeline = weft_kernel_timeline_new(&weft_control_flow_class, experiment, add_rows);

    timeline->legend = legend;
    timeline->can_hide_idle_rows = TRUE;
    return timeline;
}

const WeftOutput weft_containers_view_output = {
    .id = "containers",
    .title = N_("Containers"),
    .description = N_("What each thread was doing, grouped by container"),
    .kind = WEFT_OUTPUT_TIMELINE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    WEFT_CONTAINERS_NEEDS,
    .check_settings = weft_container_view_check,
    .build_timeline = build_timeline,
};
