#include "lock-waits.h"

#include "kernel-names.h"
#include "links-writer.h"
#include "replay/replay-origin.h"
#include "replay/replay.h"

#include <glib/gi18n.h>

/* Without the flags for a private futex and for the real-time clock. */
#define COMMAND_MASK 0x7f
#define TRY_AGAIN (-11)

/* The value that a thread expects as it sleeps on a mutex of glibc or of Go's runtime. */
#define LOCKED_WITH_WAITERS 2

static const WeftTableColumn fields[WEFT_N_LOCK_FIELDS] = {
    [WEFT_LOCK_PID] = {"pid", N_("PID"), WEFT_COLUMN_ID},
    [WEFT_LOCK_TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [WEFT_LOCK_COMM] = {"comm", N_("Waiter"), WEFT_COLUMN_TEXT},
    [WEFT_LOCK_WAKER_TID] = {"waker_tid", N_("Waker's TID"), WEFT_COLUMN_ID},
    [WEFT_LOCK_WAKER_COMM] = {"waker_comm", N_("Waker"), WEFT_COLUMN_TEXT},
    [WEFT_LOCK_MUTEX] = {"mutex", N_("Mutex"), WEFT_COLUMN_FLAG},
    [WEFT_LOCK_OPERATION] = {"operation", N_("Operation"), WEFT_COLUMN_TEXT},
    [WEFT_LOCK_ERROR] = {"error", N_("Error"), WEFT_COLUMN_TEXT},
    [WEFT_LOCK_INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

/* The commands that may sleep, by number. */
static const char *const operations[] = {
    [0] = "wait", [6] = "lock_pi", [9] = "wait_bitset", [11] = "wait_requeue_pi", [13] = "lock_pi2",
};

typedef struct {
    WeftReplayThread base;
    WeftCallEdge edge;
    gboolean is_waiting;
    gint64 start_ns;
    gint32 pid; /* or 0 */
    guint32 address;
    gboolean is_mutex;
    const char *operation; /* NULL if it was not recorded */
} Thread;

static WeftDatum
make_text(WeftReplay *replay, const char *text)
{
    return text != NULL ? weft_datum_string(weft_replay_intern(replay, text)) : weft_datum_null();
}

/* @result is WEFT_ARG_ABSENT if it was not seen. */
static void
end_wait(WeftReplay *replay, Thread *thread, gint64 end_ns, gint64 result)
{
    const WeftKernelResults *kernel = &replay->kernel;
    WeftThreadNumber number = thread->base.number;
    WeftRange range = {thread->start_ns, end_ns};
    const WeftLink *wake =
        number != WEFT_NOBODY
            ? weft_links_find_last(kernel->links, (WeftLinkQuery){WEFT_LINK_TO, number, WEFT_LINK_WAKE_UP},
                                   (WeftRange){range.start_ns, range.end_ns + 1})
            : NULL;
    gboolean has_failed = result < 0 && result != WEFT_ARG_ABSENT;
    WeftDatum values[WEFT_N_LOCK_FIELDS] = {0};

    thread->is_waiting = FALSE;
    if (result == TRY_AGAIN || (thread->operation == NULL && wake == NULL))
        return;
    if (thread->pid != 0)
        values[WEFT_LOCK_PID] = weft_datum_int(thread->pid);

    /* Where timers were not recorded, a bystander seems to end a wait that timed out. */
    if (wake != NULL && wake->from != WEFT_NOBODY && !has_failed) {
        values[WEFT_LOCK_WAKER_TID] = weft_datum_int(kernel->threads[wake->from].tid);
        values[WEFT_LOCK_WAKER_COMM] =
            make_text(replay, weft_kernel_results_get_name_at(kernel, wake->from, wake->time_ns));
    }
    values[WEFT_LOCK_TID] = weft_datum_int(thread->base.tid);
    values[WEFT_LOCK_COMM] = weft_datum_string(weft_replay_name_thread(replay, &thread->base, range.start_ns));
    values[WEFT_LOCK_MUTEX] = weft_datum_int(thread->is_mutex);
    values[WEFT_LOCK_OPERATION] = make_text(replay, thread->operation);
    values[WEFT_LOCK_ERROR] = make_text(replay, has_failed ? weft_syscall_get_error_name(result) : NULL);
    values[WEFT_LOCK_INCOMPLETE] =
        weft_datum_int(result == WEFT_ARG_ABSENT || weft_replay_thread_has_loss(replay, &thread->base, range));
    weft_replay_add_segment(replay, range, thread->address, values);
}

static void
give_up_wait(WeftReplay *replay, WeftReplayThread *base, gint64 end_ns)
{
    Thread *thread = (Thread *)base;

    if (thread->is_waiting)
        end_wait(replay, thread, MAX(weft_replay_cut_to_life(replay, base, end_ns), thread->start_ns), WEFT_ARG_ABSENT);
}

static void
handle_entry(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);
    gint64 address = weft_replay_event_get(event, WEFT_ARG_ADDRESS);
    gint64 flags = event->text_fields == 0 ? weft_replay_event_get_field(event, 0) : WEFT_ARG_ABSENT;
    guint command = (guint)(flags & COMMAND_MASK);
    char text[24];

    if (thread == NULL)
        return;

    /* Of two entries for one call, the one that tells the operation counts. */
    if (!weft_replay_event_is_twin(event, &thread->edge))
        give_up_wait(replay, &thread->base, event->time_ns);
    else if (flags == WEFT_ARG_ABSENT)
        return;
    thread->is_waiting = FALSE;
    if (address == WEFT_ARG_ABSENT || command >= G_N_ELEMENTS(operations) || operations[command] == NULL)
        return;
    g_snprintf(text, sizeof text, "0x%" G_GINT64_MODIFIER "x", (guint64)address);
    thread->is_waiting = TRUE;
    thread->start_ns = event->time_ns;
    thread->pid = weft_replay_find_pid(replay, &thread->base, event);
    thread->address = weft_replay_intern(replay, text);
    thread->operation = flags != WEFT_ARG_ABSENT ? operations[command] : NULL;
    thread->is_mutex =
        thread->operation != NULL && (g_str_has_prefix(thread->operation, "lock") ||
                                      (command == 0 && weft_replay_event_get_field(event, 1) == LOCKED_WITH_WAITERS));
    weft_links_writer_add(weft_results_writer_get_links(replay->out),
                          (WeftLink){event->time_ns, .to = thread->base.number, .detail = thread->address});
}

static void
handle_exit(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);
    gint64 result = weft_replay_event_get_result(event);

    if (thread != NULL && !weft_replay_event_is_twin(event, &thread->edge) && thread->is_waiting)
        end_wait(replay, thread, event->time_ns, result != WEFT_ARG_ABSENT ? result : 0);
}

static const char *const calls[] = {"futex", "futex_time64", "futex_wait", NULL};

/* Old tracers do not name the call that returns. */
static const char *const exits[] = {"futex", "futex_time64", "futex_wait", "", NULL};

static const WeftReplayRule rules[] = {
    {handle_entry, WEFT_KERNEL_SYSCALL_ENTRY, calls, .is_needed = TRUE, .fields = {"op", "val"}},
    {handle_exit, WEFT_KERNEL_SYSCALL_EXIT, exits, .is_needed = TRUE},
};

static const WeftReplayClass class = {rules, G_N_ELEMENTS(rules), sizeof(WeftReplay), sizeof(Thread),
                                      .end_thread = give_up_wait};

static const WeftSegmentLayout layout = {fields, WEFT_N_LOCK_FIELDS};

const WeftAnalysis weft_lock_wait_analysis = {
    .id = "lock-waits",
    .version = 2,
    .segments = &layout,
    .missing = N_("It needs the entries and exits of the system call futex."),
    .events = {.syscalls = "futex"},
    WEFT_REPLAY_ANALYSIS(&class),
};

const WeftOutput weft_lock_waits_output = {
    .id = "lock-waits",
    .title = N_("Lock Waits"),
    .description = N_("Each wait on a futex, and who ended it"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_lock_wait_analysis),
};
