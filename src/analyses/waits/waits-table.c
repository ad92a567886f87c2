/* The time that each process's threads were blocked, by what they were blocked on. */
#include "critical-path/wait-cause.h"
#include "disks/disk-results.h"
#include "futex-tally.h"
#include "kernel/kernel-analysis.h"
#include "kernel/placement.h"
#include "wait-outputs.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},          {"pid", N_("PID"), WEFT_COLUMN_ID},
    {"process", N_("Process"), WEFT_COLUMN_TEXT},    {"kind", N_("Blocked on"), WEFT_COLUMN_TEXT},
    {"object", N_("Which"), WEFT_COLUMN_TEXT},       {"call", N_("In call"), WEFT_COLUMN_TEXT},
    {"waits", N_("Waits"), WEFT_COLUMN_COUNT},       {"total_ns", N_("Total"), WEFT_COLUMN_DURATION},
    {"max_ns", N_("Longest"), WEFT_COLUMN_DURATION}, {"tid", N_("Its TID"), WEFT_COLUMN_ID},
    {"idle", N_("Idle"), WEFT_COLUMN_FLAG},
};

#define TOTAL_COLUMN 7

/* A thread sleeps for lack of work if it runs for less of its life than the first, or sleeps through more than the
 * second in one go. The latter may also be a stuck lock, so it does not hold for futexes. */
#define LEAST_RUNNING_SHARE 0.01
#define DORMANT_SHARE 0.8

static const char futex_kind[] = "futex";

/* The first four are its key. Texts are told apart by their addresses, since each is interned. */
typedef struct {
    gint32 pid;
    const char *kind;
    const char *object;
    const char *call;

    guint64 count;
    gint64 total_ns;
    WeftRange longest;
    WeftThreadNumber thread; /* whose that is */
    gboolean holds_up_work;
} Group;

typedef struct {
    WeftCauseSources sources;
    const WeftKernelResults *kernel;
    const WeftResults *locks; /* of the same host, or NULL */
    WeftDiskResults disks;    /* likewise, or zeros */
    GHashTable *known;
    GPtrArray *groups;
    GCancellable *cancellable;
} Tally;

static guint
hash_group(gconstpointer key)
{
    const Group *group = key;

    return ((g_direct_hash(group->kind) * 31 + g_direct_hash(group->object)) * 31 + g_direct_hash(group->call)) * 31 +
           (guint)group->pid;
}

static gboolean
are_same_group(gconstpointer one, gconstpointer other)
{
    const Group *a = one;
    const Group *b = other;

    return a->pid == b->pid && a->kind == b->kind && a->object == b->object && a->call == b->call;
}

/* NULL for a wait whose entry was not recorded. */
static const char *
find_address(const Tally *self, WeftThreadNumber thread, gint64 time_ns)
{
    const WeftLink *entry = self->locks != NULL ? weft_links_find_last(weft_results_get_links(self->locks),
                                                                       (WeftLinkQuery){WEFT_LINK_TO, thread},
                                                                       (WeftRange){-WEFT_MAX_TIME_NS, time_ns + 1})
                                                : NULL;

    return entry != NULL ? weft_strings_get(weft_results_get_strings(self->locks), entry->detail) : NULL;
}

static Group
classify(const Tally *self, WeftThreadNumber thread, WeftInterval wait)
{
    const WeftKernelResults *kernel = self->kernel;
    const WeftThreadRecord *record = &kernel->threads[thread];
    const char *call = weft_strings_get(kernel->strings, weft_detail_of(wait.value));
    Group group = {record->pid != WEFT_UNKNOWN_ID ? record->pid : record->tid, .call = *call != '\0' ? call : NULL};

    if (weft_state_of(wait.value) == WEFT_THREAD_BLOCKED && g_str_has_prefix(call, "futex")) {
        group.kind = futex_kind;
        group.object = g_str_equal(call, "futex_waitv") ? NULL : find_address(self, thread, wait.range.start_ns);
        return group;
    }

    WeftWaitCause cause = weft_wait_cause_find(&self->sources, kernel, thread, wait, wait.range.end_ns);
    WeftDiskRequest request;

    group.kind = cause.state == WEFT_PATH_RUNNING ? "thread" : weft_path_states[cause.state].id;
    if (cause.state == WEFT_PATH_RUNNING)
        group.object = weft_kernel_results_get_name_at(kernel, weft_thread_id_get_number(cause.thread), cause.time_ns);
    else if (cause.state == WEFT_PATH_DISK &&
             weft_disk_results_find_awaited(&self->disks, record->tid, wait.range, &request))
        group.object = request.device;
    else if (cause.state == WEFT_PATH_INTERRUPT || cause.state == WEFT_PATH_DISK)
        group.object = *cause.handler != '\0' ? cause.handler : NULL;
    return group;
}

static gboolean
is_active(const WeftHistory *history, WeftAttribute states, WeftRange life)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    weft_history_sum(history, states, life, totals_ns);
    return (double)weft_sum_states(totals_ns, WEFT_STATES_ON_CPU) >=
           LEAST_RUNNING_SHARE * (double)weft_range_length(life);
}

/* Waits that outlast the trace are left out: those of idle daemons would bury the rest. */
static void
count_thread(Tally *self, WeftThreadNumber thread, WeftRange range)
{
    WeftAttribute states = self->kernel->threads[thread].folder + WEFT_THREAD_STATE;
    WeftRange life = weft_history_get_extent(self->kernel->history, states);
    gboolean has_work = is_active(self->kernel->history, states, life);
    WeftIntervalIter iter;

    weft_interval_iter_init(&iter, self->kernel->history, states, range);
    for (WeftInterval wait; weft_interval_iter_next(&iter, &wait) && !g_cancellable_is_cancelled(self->cancellable);) {
        guint state = weft_state_of(wait.value);

        if ((state != WEFT_THREAD_BLOCKED && state != WEFT_THREAD_UNINTERRUPTIBLE) || wait.range.end_ns == life.end_ns)
            continue;

        Group key = classify(self, thread, wait);
        Group *group = g_hash_table_lookup(self->known, &key);
        WeftRange part = weft_range_intersect(wait.range, range);
        gboolean is_dormant = key.kind != futex_kind &&
                              (double)weft_range_length(wait.range) > DORMANT_SHARE * (double)weft_range_length(life);

        if (group == NULL) {
            group = g_memdup2(&key, sizeof key);
            g_hash_table_add(self->known, group);
            g_ptr_array_add(self->groups, group);
        }
        group->count++;
        group->holds_up_work |= (has_work && !is_dormant) || state == WEFT_THREAD_UNINTERRUPTIBLE;
        group->total_ns += weft_range_length(part);
        if (weft_range_length(part) >= weft_range_length(group->longest)) {
            group->longest = part;
            group->thread = thread;
        }
    }
}

static void
append_group(WeftTable *table, const Tally *tally, const char *host, const Group *group)
{
    const WeftKernelResults *kernel = tally->kernel;
    const WeftThreadRecord *thread = &kernel->threads[group->thread];
    WeftLead lead = {WEFT_LEAD_RANGE, .range = group->longest, .tid = thread->tid, .part = host};
    const WeftTableCell cells[G_N_ELEMENTS(columns)] = {
        weft_table_text_if_any(host),
        weft_table_integer(group->pid),
        weft_table_text(weft_kernel_results_get_name_at(kernel, weft_kernel_get_leader(kernel, group->thread),
                                                        group->longest.start_ns)),
        weft_table_text(group->kind),
        weft_table_text(group->object),
        weft_table_text(group->call),
        weft_table_integer((gint64)group->count),
        weft_table_integer(group->total_ns),
        weft_table_integer(weft_range_length(group->longest)),
        weft_table_integer(thread->tid),
        weft_table_integer(!group->holds_up_work),
    };

    if (group->kind == futex_kind && group->object != NULL)
        lead.key = weft_futex_make_row_key(host, MAX(thread->pid, 0), group->object, thread->tid);
    else if (group->kind == weft_path_states[WEFT_PATH_DISK].id && group->object != NULL)
        lead.key = weft_disk_results_find_row_key(&tally->disks, group->object);
    weft_table_append(table, cells);
    weft_table_set_lead(table, lead);
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    g_autoptr(WeftPackets) packets = weft_packets_new(experiment);

    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);
        g_autoptr(GHashTable) known = g_hash_table_new(hash_group, are_same_group);
        g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
        Tally tally = {{hosts, packets},
                       kernel,
                       weft_experiment_get_results(experiment, &weft_lock_wait_analysis, kernel->host),
                       weft_disk_results_of(experiment, kernel->host),
                       known,
                       groups,
                       output->cancellable};

        for (WeftThreadNumber thread = WEFT_NOBODY + 1;
             thread < kernel->end_thread && !g_cancellable_is_cancelled(output->cancellable); thread++)
            count_thread(&tally, thread, range);
        for (guint k = 0; k < groups->len; k++)
            append_group(table, &tally, weft_experiment_get_host(experiment, kernel->host)->name, groups->pdata[k]);
    }
    weft_table_sort(table, TOTAL_COLUMN, TRUE);
    return table;
}

static gboolean
has_threads(const WeftStore *store)
{
    return weft_kernel_analysis.rate(&weft_kernel_analysis, store) > 0;
}

/* The first analysis is the one whose timeline its rows lead to. */
const WeftOutput weft_waits_output = {
    .id = "waits",
    .title = N_("Waits"),
    .description = N_("The time that each process was blocked, by what it was blocked on"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_lock_wait_analysis, &weft_kernel_analysis),
    .helpers = WEFT_ANALYSES(&weft_disk_analysis),
    .has_events = has_threads,
    .missing = N_("It needs context switches and wake-ups."),
    .events = {.kernel = "sched_switch,sched_waking", .syscalls = "*"},
    .build_table = build_table,
    .first_order = "idle",
    .is_by_process = TRUE,
};
