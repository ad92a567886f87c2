#include "kernel-tree.h"

#include "kernel-class.h"
#include "kernel/kernel-results.h"

#define NO_VALUE (-1)

static WeftDatum
make_int(int number)
{
    return number == NO_VALUE ? weft_datum_null() : weft_datum_int(number);
}

static WeftDatum
read_thread_status(G_GNUC_UNUSED const WeftStateTree *tree, G_GNUC_UNUSED const WeftStateNode *node,
                   WeftInterval interval)
{
    static const int statuses[WEFT_MAX_STATES] = {
        [WEFT_STATE_NONE] = NO_VALUE,      [WEFT_STATE_USER] = 2,
        [WEFT_STATE_SYSCALL] = 3,          [WEFT_STATE_KERNEL] = 2,
        [WEFT_STATE_RUNNING] = 2,          [WEFT_STATE_IRQ] = 4,
        [WEFT_STATE_SOFTIRQ] = 4,          [WEFT_THREAD_PREEMPTED] = 5,
        [WEFT_THREAD_WAITING] = 5,         [WEFT_THREAD_BLOCKED] = 1,
        [WEFT_THREAD_UNINTERRUPTIBLE] = 1, [WEFT_THREAD_IDLE] = 1,
        [WEFT_THREAD_STOPPED] = 6,
    };

    return make_int(statuses[weft_state_of(interval.value)]);
}

static WeftDatum
read_cpu_status(G_GNUC_UNUSED const WeftStateTree *tree, G_GNUC_UNUSED const WeftStateNode *node, WeftInterval interval)
{
    static const int statuses[WEFT_MAX_STATES] = {
        [WEFT_STATE_NONE] = NO_VALUE, [WEFT_STATE_UNKNOWN] = NO_VALUE,
        [WEFT_STATE_LOST] = NO_VALUE, [WEFT_STATE_USER] = 2,
        [WEFT_STATE_SYSCALL] = 4,     [WEFT_STATE_KERNEL] = 2,
        [WEFT_STATE_RUNNING] = 2,     [WEFT_STATE_IRQ] = 16,
        [WEFT_STATE_SOFTIRQ] = 8,     [WEFT_CPU_IDLE] = 0,
        [WEFT_CPU_GUEST] = 4,
    };

    return make_int(statuses[weft_state_of(interval.value)]);
}

/* For a state in general, which does not tell which thread or CPU it was. */
static WeftDatum
make_some_value(void)
{
    return weft_datum_string(0);
}

static WeftDatum
read_current_thread(const WeftStateTree *tree, G_GNUC_UNUSED const WeftStateNode *node, WeftInterval interval)
{
    if (weft_state_of(interval.value) < WEFT_OCCUPANT_IDLE)
        return weft_datum_null();
    if (weft_range_is_empty(interval.range) && weft_state_of(interval.value) != WEFT_OCCUPANT_IDLE)
        return make_some_value();
    return weft_datum_int(weft_kernel_results_of(tree->results).threads[weft_detail_of(interval.value)].tid);
}

/* A thread that waits or is interrupted is still in the call that it was last seen in. */
static WeftDatum
read_system_call(const WeftStateTree *tree, const WeftStateNode *node, WeftInterval interval)
{
    const guint in_between =
        1u << WEFT_STATE_IRQ | 1u << WEFT_STATE_SOFTIRQ | 1u << WEFT_THREAD_PREEMPTED | 1u << WEFT_THREAD_WAITING;
    const guint most_steps = 64;

    for (guint step = 0; weft_state_is_among(interval.value, in_between); step++) {
        if (step == most_steps || weft_range_is_empty(interval.range) ||
            !weft_history_get_at(tree->history, node->attribute, interval.range.start_ns - 1, &interval))
            return weft_datum_null();
    }

    guint state = weft_state_of(interval.value);
    guint32 name = (guint32)weft_detail_of(interval.value);

    return state == WEFT_STATE_SYSCALL || (state >= WEFT_THREAD_BLOCKED && name != 0) ? weft_datum_string(name)
                                                                                      : weft_datum_null();
}

static WeftDatum
read_run_queue(const WeftStateTree *tree, const WeftStateNode *node, WeftInterval interval)
{
    guint state = weft_state_of(interval.value);
    WeftInterval cpu = {0};

    if (state < WEFT_STATE_USER || state >= WEFT_THREAD_BLOCKED)
        return weft_datum_null();
    if (weft_range_is_empty(interval.range))
        return make_some_value();
    weft_history_get_at(tree->history, node->attribute - WEFT_THREAD_STATE + WEFT_THREAD_CPU, interval.range.end_ns - 1,
                        &cpu);
    return weft_datum_int((gint32)cpu.value);
}

static WeftDatum
read_name(G_GNUC_UNUSED const WeftStateTree *tree, G_GNUC_UNUSED const WeftStateNode *node, WeftInterval interval)
{
    return weft_datum_string((guint32)interval.value);
}

static WeftDatum
read_priority(G_GNUC_UNUSED const WeftStateTree *tree, G_GNUC_UNUSED const WeftStateNode *node, WeftInterval interval)
{
    return weft_datum_int((gint32)((gint64)interval.value - WEFT_LTTNG_PRIORITY_OFFSET));
}

static WeftDatum
read_subject(G_GNUC_UNUSED const WeftStateTree *tree, const WeftStateNode *node, G_GNUC_UNUSED WeftInterval interval)
{
    return weft_datum_int((gint32)node->subject);
}

static WeftDatum
read_long_subject(G_GNUC_UNUSED const WeftStateTree *tree, const WeftStateNode *node,
                  G_GNUC_UNUSED WeftInterval interval)
{
    return weft_datum_long(node->subject);
}

static WeftDatum
read_irq(G_GNUC_UNUSED const WeftStateTree *tree, const WeftStateNode *node, WeftInterval interval)
{
    return make_int(weft_state_of(interval.value) == WEFT_LANE_ACTIVE ? (int)node->subject : NO_VALUE);
}

static WeftDatum
read_softirq(G_GNUC_UNUSED const WeftStateTree *tree, G_GNUC_UNUSED const WeftStateNode *node, WeftInterval interval)
{
    guint state = weft_state_of(interval.value);

    return make_int(state == WEFT_LANE_ACTIVE ? 8 : state == WEFT_LANE_RAISED ? 1 : NO_VALUE);
}

static WeftDatum
read_frequency(const WeftStateTree *tree, const WeftStateNode *node, WeftInterval interval)
{
    WeftDatum khz = weft_history_get_datum(tree->history, node->attribute, interval.value);

    return khz.kind == WEFT_DATUM_NULL ? khz : weft_datum_long(khz.integer * 1000);
}

static WeftDatum
read_idle_state(const WeftStateTree *tree, const WeftStateNode *node, WeftInterval interval)
{
    return weft_history_get_datum(tree->history, node->attribute, interval.value);
}

static const char *
name_number(WeftStateTree *tree, gint64 number, const char *suffix)
{
    g_autofree char *name = g_strdup_printf("%" G_GINT64_FORMAT "%s%s", number, *suffix != '\0' ? "/" : "", suffix);

    return g_string_chunk_insert(tree->names, name);
}

static WeftNodeId
add(WeftStateTree *tree, WeftNodeId parent, const char *name, WeftNodeReader read, WeftAttribute attribute,
    gint64 subject)
{
    return weft_state_tree_add(tree, (WeftStateNode){name, read, attribute, subject,
                                                     weft_state_tree_get(tree, parent)->thread, .parent = parent});
}

static void
add_thread(WeftStateTree *tree, WeftNodeId threads, const WeftKernelResults *kernel, WeftThreadNumber number)
{
    const WeftThreadRecord *record = &kernel->threads[number];
    WeftAttribute folder = record->folder;
    gint32 creator =
        record->is_born_in_trace && record->parent != WEFT_NOBODY ? kernel->threads[record->parent].tid : record->ppid;
    WeftNodeId node = weft_state_tree_add(
        tree, (WeftStateNode){name_number(tree, record->tid, ""), read_thread_status, folder + WEFT_THREAD_STATE,
                              .thread = weft_thread_id_make(kernel, number), .parent = threads});

    add(tree, node, "Exec_name", read_name, folder + WEFT_THREAD_NAME, 0);
    add(tree, node, "System_call", read_system_call, folder + WEFT_THREAD_STATE, 0);
    add(tree, node, "Prio", read_priority, folder + WEFT_THREAD_PRIORITY, 0);
    add(tree, node, "Current_cpu_rq", read_run_queue, folder + WEFT_THREAD_STATE, 0);
    if (creator != WEFT_UNKNOWN_ID)
        add(tree, node, "PPID", read_subject, folder + WEFT_THREAD_NAME, creator);
    if (record->pid != WEFT_UNKNOWN_ID && record->pid != record->tid)
        add(tree, node, "PID", read_subject, folder + WEFT_THREAD_NAME, record->pid);
}

static void
add_frequencies(WeftStateTree *tree, WeftNodeId node, const WeftCpuRecord *cpu)
{
    gint64 lowest_khz = G_MAXINT32, highest_khz = 0;
    WeftIntervalIter iter;
    WeftInterval interval;

    weft_interval_iter_init(&iter, tree->history, cpu->power[WEFT_POWER_FREQUENCY],
                            (WeftRange){G_MININT64, G_MAXINT64});
    while (weft_interval_iter_next(&iter, &interval)) {
        gint64 khz = weft_history_get_datum(tree->history, cpu->power[WEFT_POWER_FREQUENCY], interval.value).integer;

        lowest_khz = khz > 0 ? MIN(lowest_khz, khz) : lowest_khz;
        highest_khz = MAX(highest_khz, khz);
    }
    add(tree, node, "Frequency", read_frequency, cpu->power[WEFT_POWER_FREQUENCY], 0);
    add(tree, node, "Min frequency", read_long_subject, cpu->occupant, lowest_khz * 1000);
    add(tree, node, "Max frequency", read_long_subject, cpu->occupant, highest_khz * 1000);
}

/* With a NULL @cpu those of every CPU, where Trace Compass merges them. */
static void
add_lanes(WeftStateTree *tree, WeftNodeId parent, const WeftKernelResults *kernel, const WeftCpuRecord *cpu)
{
    WeftNodeId irqs = add(tree, parent, "IRQs", NULL, 0, 0);
    WeftNodeId softirqs = add(tree, parent, "Soft_IRQs", NULL, 0, 0);

    for (const WeftLaneRecord *lane = kernel->lanes; lane < kernel->lanes + kernel->n_lanes; lane++) {
        if (cpu != NULL && lane->cpu != cpu->number)
            continue;

        const char *handler = lane->kind == WEFT_LANE_IRQ ? weft_strings_get(kernel->strings, lane->name) : "";
        gboolean is_soft = lane->kind == WEFT_LANE_SOFTIRQ;

        add(tree, is_soft ? softirqs : irqs, name_number(tree, lane->number, handler),
            is_soft ? read_softirq : read_irq, lane->attribute, lane->cpu);
    }
}

static WeftStateTree *
make_kernel_tree(WeftResults *results, guint host)
{
    WeftStateTree *tree = weft_state_tree_new(results);
    WeftKernelResults kernel = weft_kernel_results_of(results);
    WeftNodeId cpus = add(tree, 0, "CPUs", NULL, 0, 0);
    WeftNodeId threads = add(tree, 0, "Threads", NULL, 0, 0);

    kernel.host = host;
    tree->has_legacy_status = TRUE;
    for (const WeftCpuRecord *cpu = kernel.cpus; cpu < kernel.cpus + kernel.n_cpus; cpu++) {
        WeftNodeId node = add(tree, cpus, name_number(tree, cpu->number, ""), read_cpu_status, cpu->state, 0);

        add(tree, node, "Current_thread", read_current_thread, cpu->occupant, 0);
        add_lanes(tree, node, &kernel, cpu);
        if (cpu->power[WEFT_POWER_FREQUENCY] != WEFT_ATTRIBUTE_ROOT)
            add_frequencies(tree, node, cpu);
        if (cpu->power[WEFT_POWER_IDLE_STATE] != WEFT_ATTRIBUTE_ROOT)
            add(tree, node, "Idle_state", read_idle_state, cpu->power[WEFT_POWER_IDLE_STATE], 0);
    }
    add_lanes(tree, 0, &kernel, NULL);
    for (WeftThreadNumber thread = 1; thread < kernel.end_thread; thread++)
        add_thread(tree, threads, &kernel, thread);
    return tree;
}

static WeftStateTree *
make_tid_tree(WeftResults *results, G_GNUC_UNUSED guint host)
{
    WeftStateTree *tree = weft_state_tree_new(results);
    WeftKernelResults kernel = weft_kernel_results_of(results);

    for (const WeftCpuRecord *cpu = kernel.cpus; cpu < kernel.cpus + kernel.n_cpus; cpu++)
        add(tree, 0, name_number(tree, cpu->number, ""), read_current_thread, cpu->occupant, 0);
    return tree;
}

WeftNodeId
weft_kernel_tree_find_thread(WeftStateTree *tree, const char *tid, WeftRange range)
{
    WeftNodeId node = weft_state_tree_find_child(tree, weft_state_tree_find_child(tree, 0, "Threads"), tid);

    while (node != 0 && !weft_range_overlaps(weft_state_tree_get_lifetime(tree, node), range))
        node = weft_state_tree_get(tree, node)->next_namesake;
    return node;
}

/* The last, since a thread starts with the name of its creator. */
char *
weft_kernel_tree_dup_thread_name(WeftStateTree *tree, WeftNodeId node)
{
    if (weft_state_tree_get(tree, node)->read != read_thread_status)
        return NULL;

    WeftDatum name = weft_state_tree_get_last_value(tree, weft_state_tree_find_child(tree, node, "Exec_name"));

    return name.kind != WEFT_DATUM_NULL ? weft_state_tree_dup_text(tree, name) : NULL;
}

WeftTreeMaker
weft_kernel_tree_find_maker(const char *id)
{
    static const char *const kernel_ids[] = {WEFT_KERNEL_TREE_ID, "org.eclipse.linuxtools.lttng2.kernel.analysis",
                                             "org.eclipse.tracecompass.lttng2.kernel.analysis", NULL};

    if (g_strv_contains(kernel_ids, id))
        return make_kernel_tree;
    return g_str_equal(id, WEFT_KERNEL_TREE_ID ".tid") ? make_tid_tree : NULL;
}
