/* kernel-model.h: the threads and CPUs of one host as the events so far leave them, and how changes are written.
 *
 * A CPU has at most one thread and a thread at most one CPU. Everything that touches both goes through the CPU's
 * functions, so that running time summed over threads always equals busy time summed over CPUs. */
#pragma once

#include "cpu-limit.h"
#include "history-writer.h"
#include "kernel-schema.h"
#include "links-writer.h"
#include "results-writer.h"
#include "store.h"
#include "syscall-twins.h"
#include "task-state.h"

#define WEFT_MAX_FRAMES 16
#define WEFT_NO_PRIORITY G_MININT32
#define WEFT_NEVER G_MAXINT64

typedef struct WeftCpu WeftCpu;

typedef struct {
    WeftLaneRecord record;
    guint32 running_name;
    gboolean is_active;
    gboolean is_raised;
    gboolean awaits_entry; /* its last run was seen to end, and nothing was lost since */
} WeftInterruptLane;

/* Something that a CPU does on top of its thread. */
typedef struct {
    WeftWakeCause cause;
    WeftInterruptLane *lane; /* NULL for a timer's callback or a packet's reception */
    guint32 name;
    guint64 shown;                  /* what the CPU and its thread show meanwhile; 0 if the thread itself is at work */
    gboolean has_completed_request; /* of a disk */
} WeftFrame;

typedef enum {
    WEFT_RUN_UNKNOWN,
    WEFT_RUN_RUNNING,
    WEFT_RUN_RUNNABLE,
    WEFT_RUN_BLOCKED,
    WEFT_RUN_DEAD,
} WeftRunState;

typedef enum {
    WEFT_AWAITS_OTHER,
    WEFT_AWAITS_CHILD,
    WEFT_AWAITS_FUTEX,
} WeftAwaited;

/* A thread's last wake-up, for as long as it may have been in vain. There is none with WEFT_AWAITS_OTHER. */
typedef struct {
    WeftAwaited awaited;
    gint64 woken_ns;
    guint64 futex_address;
} WeftDoubt;

typedef struct {
    WeftThreadNumber number;
    WeftThreadRecord record;
    WeftRunState run;
    WeftCpu *cpu; /* that it is on, is queued for or was last on; or NULL */

    /* How it shows when it runs: user, a system call, kernel, or merely running. It survives switches. */
    guint64 mode;
    guint32 interrupted_call; /* which `restart_syscall` would go on with */
    WeftCallEdge last_edge;
    gboolean has_called;

    /* Off a CPU: what it shows, and since when. Losses on its CPU are marked when this next changes. */
    guint64 off_cpu_value;
    gint64 off_cpu_since_ns;

    /* A wake-up that came while it still ran. It counts only if the thread then blocks and nothing else wakes it. */
    gboolean has_early_wake;
    WeftLink early_wake;

    WeftDoubt doubt;
    guint64 futex_address; /* in its last call that had one */

    WeftFrame preempted_softirq; /* on PREEMPT_RT; its lane is NULL if there is none */
    gint32 priority;
    gint32 unboosted_priority;
    guint32 incarnation;
    guint64 n_switches;
    WeftRange life;
    gboolean is_exiting;
    gboolean is_freed;
    gboolean follows_unfreed; /* the next `sched_process_free` of its tid is for an earlier thread */
    gint64 gone_ns;           /* when it was said to be gone, if it has not been seen since; or WEFT_NEVER */
} WeftThread;

struct WeftCpu {
    WeftCpuRecord record;
    WeftThread *thread; /* NULL when idle or not known */
    gboolean is_known;
    gboolean is_in_guest;
    gint64 shown_ns; /* when it or its thread last changed state */
    guint64 shown;
    gint64 went_idle_ns; /* last */

    guint n_frames;
    WeftFrame frames[WEFT_MAX_FRAMES];

    gboolean has_events;    /* in this trace */
    gboolean awaits_switch; /* looking ahead found none: a switch with no loss before it proves that wrong */
    gboolean is_losing;
    GArray *losses; /* of WeftRange: in order, apart, and those that have begun */

    gboolean was_searched;  /* for events, in this trace */
    gboolean is_unrecorded; /* the search found none */
    gint64 needed_ns;       /* when a thread was first sure to be queued for it, if it is unrecorded */
    gboolean is_reported;   /* as unrecorded, in any trace */

    WeftDatum power[WEFT_N_POWER_KINDS];

    WeftAttribute folder;
    WeftAttribute lane_folders[WEFT_N_LANE_KINDS];
    GHashTable *lanes;
};

typedef struct {
    WeftHistoryWriter *history;
    WeftLinksWriter *links;
    WeftStringPool *strings;
    WeftAttribute threads_folder;
    WeftAttribute cpus_folder;

    GPtrArray *threads;         /* of WeftThread, by number; the first is NULL */
    GHashTable *threads_by_tid; /* the latest with each */
    WeftCpu *cpus[WEFT_MAX_CPUS];
    guint end_cpu; /* one more than the highest */

    const WeftStore *store;
    guint chunk; /* being read */

    gint64 history_start_ns;
    gint64 trace_start_ns;
    gint64 now_ns;
    gboolean hides_child_returns; /* the last child to tell was not seen to return from the call that made it */
    WeftKernelReport report;
} WeftKernelModel;

static inline guint32
weft_model_intern(WeftKernelModel *self, const char *text)
{
    return weft_string_pool_add(self->strings, text, strlen(text));
}

/* kernel-model.c */

void weft_model_init(WeftKernelModel *self, WeftResultsWriter *out);
void weft_model_clear(WeftKernelModel *self);

/* Nothing is known from now until the next trace, if there is one. */
void weft_model_end_trace(WeftKernelModel *self);

/* Closes every attribute. */
void weft_model_finish(WeftKernelModel *self);
void weft_model_write_records(const WeftKernelModel *self, WeftResultsWriter *out);

/* thread-model.c */

/* The latest thread with @tid, dead or alive, or NULL. */
WeftThread *weft_model_find_thread(const WeftKernelModel *self, gint64 tid);

/* The living thread with @tid; a new one if there is none. NULL for the idle task and for nonsense. */
WeftThread *weft_model_ensure_thread(WeftKernelModel *self, gint64 tid);

/* A thread that starts now, which ends any other with its @tid. */
WeftThread *weft_model_start_thread(WeftKernelModel *self, gint64 tid);

/* Takes it off its CPU too. It ends when it was said to be gone, if it was, and otherwise now. */
void weft_thread_end(WeftThread *self, WeftKernelModel *model);

/* For a thread that is on no CPU. */
void weft_thread_set_off_cpu(WeftThread *self, WeftKernelModel *model, WeftRunState run, guint state, gint64 time_ns);

/* These ignore values that say nothing. */
void weft_thread_set_name(WeftThread *self, WeftKernelModel *model, guint32 name);
void weft_thread_set_priority(WeftThread *self, WeftKernelModel *model, gint64 priority);
void weft_thread_set_process(WeftThread *self, WeftKernelModel *model, gint64 pid);
void weft_thread_set_cpu(WeftThread *self, WeftKernelModel *model, WeftCpu *cpu);

/* The system call that it is in, or "". */
const char *weft_thread_get_call(const WeftThread *self, const WeftKernelModel *model);

/* Whether that makes a child, or has only a number. */
gboolean weft_thread_may_be_forking(const WeftThread *self, const WeftKernelModel *model);

/* Its mode is no longer known. A kernel thread stays one. */
void weft_thread_forget_mode(WeftThread *self);

/* Its record, with what has been learned of its process since. */
WeftThreadRecord weft_thread_get_record(const WeftThread *self, const WeftKernelModel *model);

/* At the end of the history: ends it, and writes what was learned late. */
void weft_thread_finish(WeftThread *self, WeftKernelModel *model);

/* thread-losses.c */

/* Marks the losses on its CPU since it last changed state. Unless what happens now @is_expected of a thread in that
 * state, it is unknown from the end of the last. */
void weft_thread_settle(WeftThread *self, WeftKernelModel *model, gboolean is_expected);

/* The same up to @end_ns, for a thread that has a CPU. */
void weft_thread_mark_losses(WeftThread *self, WeftKernelModel *model, gint64 end_ns, gboolean is_expected);

/* It turns out to have been on @cpu, which may be NULL. If that is not its own and has lost events since the thread
 * last changed state, it may have moved and run there unseen. */
void weft_thread_find_on(WeftThread *self, WeftKernelModel *model, WeftCpu *cpu);

/* At a trace's end. If it is still queued for a CPU that has gone idle since, it left during the first loss on any. */
void weft_thread_find_if_missing(WeftThread *self, WeftKernelModel *model);

/* vain-wakes.c */

/* Before the thread, which is off its CPU, is made runnable by @wake. */
void weft_thread_doubt_wake(WeftThread *self, WeftKernelModel *model, const WeftLink *wake);

/* These are for a thread with a doubt: before its system call ends, and as it blocks. */
void weft_thread_weigh_call(WeftThread *self, const WeftKernelModel *model, gint64 result);
void weft_thread_settle_doubt(WeftThread *self, WeftKernelModel *model);

/* unrecorded-cpus.c */

/* The CPU that a thread is queued for, or NULL. Unless that @is_certain, the thread may yet be sent to another. */
WeftCpu *weft_model_ensure_queue(WeftKernelModel *self, gint64 number, gboolean is_certain);

/* At a trace's end. FALSE if a CPU that was taken to be unrecorded had events after all. */
gboolean weft_model_settle_unrecorded(WeftKernelModel *self);

/* cpu-model.c */

/* NULL for nonsense. */
WeftCpu *weft_model_ensure_cpu(WeftKernelModel *self, gint64 number);
void weft_cpu_free(WeftCpu *self);

/* Writes the state of the CPU and its thread from @time_ns on. */
void weft_cpu_show(WeftCpu *self, WeftKernelModel *model, gint64 time_ns);

/* Gives the CPU, which has no thread, to @thread, or with NULL to the idle task. */
void weft_cpu_occupy(WeftCpu *self, WeftKernelModel *model, WeftThread *thread);

/* Takes the thread off the CPU. The caller says what became of both. */
void weft_cpu_vacate(WeftCpu *self, WeftKernelModel *model);

/* Nothing is known of the CPU, or of the thread that was on it, from @time_ns on. */
void weft_cpu_forget(WeftCpu *self, WeftKernelModel *model, gint64 time_ns);

/* The same, since its last change, because an event contradicts what it seemed to be doing. */
void weft_cpu_repair(WeftCpu *self, WeftKernelModel *model, WeftRepair repair);

void weft_cpu_begin_loss(WeftCpu *self, WeftKernelModel *model, WeftRange range);
void weft_cpu_end_loss(WeftCpu *self, WeftKernelModel *model);

void weft_cpu_set_power(WeftCpu *self, WeftKernelModel *model, WeftPowerKind kind, WeftDatum value);

WeftInterruptLane *weft_cpu_ensure_lane(WeftCpu *self, WeftKernelModel *model, WeftLaneKind kind, gint64 number,
                                        guint32 name);
WeftInterruptLane *weft_cpu_find_lane(const WeftCpu *self, WeftLaneKind kind, gint64 number, guint32 name);
void weft_lane_show(const WeftInterruptLane *self, WeftKernelModel *model);

/* Neither shows the CPU. Popping leaves @depth frames. */
void weft_cpu_push_frame(WeftCpu *self, WeftKernelModel *model, WeftFrame frame);
void weft_cpu_pop_frames(WeftCpu *self, WeftKernelModel *model, guint depth);

void weft_cpu_finish(WeftCpu *self, WeftKernelModel *model);
