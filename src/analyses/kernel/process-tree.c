#include "process-tree.h"

#include "order.h"
#include "placement.h"
#include "radix-sort.h"

typedef struct {
    WeftThreadNumber parent;
    WeftThreadNumber first_child;
    WeftThreadNumber next_sibling;
    gint64 running_ns; /* with its descendants */
    gboolean is_listed;
} Node;

typedef struct {
    const WeftKernelResults *kernel;
    Node *nodes; /* by thread; the first is the top */
} Tree;

static void
link_child(Tree *self, WeftThreadNumber thread)
{
    Node *parent = &self->nodes[self->nodes[thread].parent];

    self->nodes[thread].next_sibling = parent->first_child;
    parent->first_child = thread;
}

static void
list_descendants(Tree *self, WeftThreadNumber top, GArray *entries)
{
    for (WeftThreadNumber at = self->nodes[top].first_child; at != WEFT_NOBODY && at != top;) {
        WeftTreeEntry entry = {at, self->nodes[at].parent};

        g_array_append_val(entries, entry);
        self->nodes[at].is_listed = TRUE;
        if (self->nodes[at].first_child != WEFT_NOBODY) {
            at = self->nodes[at].first_child;
            continue;
        }
        while (at != top && self->nodes[at].next_sibling == WEFT_NOBODY)
            at = self->nodes[at].parent;
        at = at == top ? top : self->nodes[at].next_sibling;
    }
}

/* Links the threads so that siblings come in @order, and lists those that the top leads to. */
static void
list_in_order(Tree *self, const GArray *order, GArray *entries)
{
    for (WeftThreadNumber thread = 0; thread < self->kernel->end_thread; thread++)
        self->nodes[thread].first_child = WEFT_NOBODY;
    for (guint i = order->len; i > 0; i--)
        link_child(self, g_array_index(order, WeftThreadNumber, i - 1));
    list_descendants(self, WEFT_NOBODY, g_array_set_size(entries, 0));
}

static gint64
measure_running(const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    WeftAttribute state = kernel->threads[thread].folder + WEFT_THREAD_STATE;
    gint64 totals_ns[WEFT_MAX_STATES];

    weft_history_sum(kernel->history, state, weft_history_get_extent(kernel->history, state), totals_ns);
    return weft_sum_states(totals_ns, WEFT_STATES_ON_CPU);
}

static int
compare_siblings(gconstpointer left_number, gconstpointer right_number, gpointer data)
{
    const Tree *self = data;
    WeftThreadNumber left = *(const WeftThreadNumber *)left_number, right = *(const WeftThreadNumber *)right_number;
    const WeftThreadRecord *threads = self->kernel->threads;

    if ((threads[left].leader == WEFT_NOBODY) != (threads[right].leader == WEFT_NOBODY))
        return threads[left].leader == WEFT_NOBODY ? 1 : -1;
    if (threads[left].is_born_in_trace != threads[right].is_born_in_trace)
        return threads[left].is_born_in_trace ? 1 : -1;
    if (threads[left].is_born_in_trace)
        return WEFT_COMPARE(left, right);
    if (self->nodes[left].running_ns != self->nodes[right].running_ns)
        return WEFT_COMPARE(self->nodes[right].running_ns, self->nodes[left].running_ns);
    return WEFT_COMPARE(threads[left].tid, threads[right].tid);
}

GArray *
weft_process_tree_list(const WeftKernelResults *kernel)
{
    g_autofree Node *nodes = g_new0(Node, kernel->end_thread);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(WeftThreadNumber));
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(WeftTreeEntry));
    Tree tree = {kernel, nodes};

    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
        const WeftThreadRecord *record = &kernel->threads[thread];

        nodes[thread].parent = record->leader != WEFT_NOBODY ? record->leader : record->parent;
        nodes[thread].running_ns = measure_running(kernel, thread);
        g_array_append_val(order, thread);
    }
    list_in_order(&tree, order, entries);
    for (guint i = entries->len; i > 0; i--) {
        WeftTreeEntry entry = g_array_index(entries, WeftTreeEntry, i - 1);

        if (entry.parent != WEFT_NOBODY)
            nodes[entry.parent].running_ns += nodes[entry.thread].running_ns;
    }

    /* Reused ids or a damaged trace can make a thread its own ancestor. */
    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
        if (!nodes[thread].is_listed)
            nodes[thread].parent = WEFT_NOBODY;
    }
    g_array_sort_with_data(order, compare_siblings, &tree);
    list_in_order(&tree, order, entries);
    return entries;
}

guint32 *
weft_process_tree_dup_ranks(const WeftKernelResults *kernel)
{
    g_autofree WeftSortItem *processes = g_new0(WeftSortItem, kernel->end_thread);
    guint32 *ranks = g_new(guint32, kernel->end_thread);

    for (WeftThreadNumber thread = 0; thread < kernel->end_thread; thread++)
        processes[thread] = (WeftSortItem){G_MAXINT64, thread};
    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++)
        processes[weft_kernel_get_leader(kernel, thread)].key -= (guint64)measure_running(kernel, thread);
    weft_radix_sort(processes, kernel->end_thread);
    for (guint32 rank = 0; rank < kernel->end_thread; rank++)
        ranks[processes[rank].tag] = rank;
    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++)
        ranks[thread] = ranks[weft_kernel_get_leader(kernel, thread)];
    return ranks;
}
