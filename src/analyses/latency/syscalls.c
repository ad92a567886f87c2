/* Pairs each system call's entry and exit by thread. */
#include "call-arguments.h"
#include "files/file-replay.h"
#include "kernel-names.h"
#include "latency.h"

#include <glib/gi18n.h>

#define MAX_ERROR (-WEFT_ERESTART_RESTARTBLOCK)

enum {
    TID,
    COMM,
    CPU,
    RESULT,
    ERROR,
    DESCRIPTOR,
    FILE_NAME,
    REACHED_DISK,
    INCOMPLETE,
    ARGUMENTS,
    N_FIELDS
};

static const WeftTableColumn fields[N_FIELDS] = {
    [TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [COMM] = {"comm", N_("Thread"), WEFT_COLUMN_TEXT},
    [CPU] = {"cpu", N_("CPU"), WEFT_COLUMN_ID},
    [RESULT] = {"ret", N_("Result"), WEFT_COLUMN_ID},
    [ERROR] = {"error", N_("Error"), WEFT_COLUMN_TEXT},
    [DESCRIPTOR] = {"fd", N_("Descriptor"), WEFT_COLUMN_ID},
    [FILE_NAME] = {"file", N_("File"), WEFT_COLUMN_TEXT},
    [REACHED_DISK] = {"reached_disk", N_("Reached Disk"), WEFT_COLUMN_FLAG},
    [INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
    [ARGUMENTS] = {WEFT_ARGUMENTS_FIELD, N_("Arguments"), WEFT_COLUMN_TEXT},
};

typedef struct {
    WeftFileThread files;
    gboolean is_in_call;
    gboolean has_called;
    WeftCallEdge last_edge;
    gint64 last_ns; /* when it last entered or left one */
    guint32 name;
    guint32 interrupted_name; /* of the call that `restart_syscall` would go on with; or 0 */
    WeftDatum fields[N_FIELDS];
} Thread;

typedef struct {
    WeftFileReplay files;
    guint32 restart_name;
    guint32 error_names[MAX_ERROR + 1]; /* 0 until they are needed */
} Pass;

static WeftDatum
name_error(Pass *self, gint64 result)
{
    if (G_LIKELY(result >= 0 || result < -MAX_ERROR))
        return weft_datum_null();

    const char *name = self->error_names[-result] == 0 ? weft_syscall_get_error_name(result) : NULL;

    if (name != NULL)
        self->error_names[-result] = weft_replay_intern(&self->files.base, name);
    return self->error_names[-result] != 0 ? weft_datum_string(self->error_names[-result]) : weft_datum_null();
}

static void
begin_call(WeftReplay *replay, Thread *thread, gint64 time_ns, guint cpu, guint32 name)
{
    thread->is_in_call = thread->has_called = TRUE;
    thread->last_ns = time_ns;
    thread->name = name;
    thread->fields[TID] = weft_datum_int(thread->files.base.tid);
    thread->fields[COMM] = weft_datum_string(weft_replay_name_thread(replay, &thread->files.base, time_ns));
    thread->fields[CPU] = weft_datum_long(cpu);
    thread->fields[DESCRIPTOR] = thread->fields[ARGUMENTS] = weft_datum_null();
    thread->fields[FILE_NAME] = thread->fields[REACHED_DISK] = weft_datum_null();
}

/* @result is WEFT_ARG_ABSENT if it was not seen. */
static void
end_call(WeftReplay *replay, Thread *thread, gint64 time_ns, gint64 result, gboolean is_incomplete)
{
    WeftRange range = {thread->last_ns, time_ns};

    thread->fields[RESULT] = weft_datum_of_arg(result);
    thread->fields[ERROR] = name_error((Pass *)replay, result);
    thread->fields[INCOMPLETE] =
        weft_datum_int(is_incomplete || weft_replay_thread_has_loss(replay, &thread->files.base, range));
    weft_replay_add_segment(replay, range, thread->name, thread->fields);
    thread->is_in_call = FALSE;
    thread->last_ns = time_ns;
}

/* For a call whose exit did not come by @end_ns. Some never have one, and are no segment. */
static void
give_up_call(WeftReplay *replay, WeftReplayThread *base, gint64 end_ns)
{
    static const char *const endless[] = {"exit", "exit_group", "rt_sigreturn", "sigreturn", NULL};
    Thread *thread = (Thread *)base;

    if (thread->is_in_call && !g_strv_contains(endless, weft_string_pool_get(replay->strings, thread->name)))
        end_call(replay, thread, weft_replay_cut_to_life(replay, base, end_ns), WEFT_ARG_ABSENT, TRUE);
    thread->is_in_call = FALSE;
}

static void
handle_entry(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);
    guint32 name = weft_replay_name_call(replay, event);

    if (thread == NULL)
        return;

    /* Of twins, the named one says more. */
    gboolean is_twin = weft_replay_event_is_twin(event, &thread->last_edge);

    if (G_UNLIKELY(is_twin && weft_replay_event_get(event, WEFT_ARG_RAW_NUMBER) != WEFT_ARG_ABSENT))
        return;
    if (G_UNLIKELY(thread->is_in_call) && !is_twin)
        give_up_call(replay, &thread->files.base, event->time_ns);
    if (G_UNLIKELY(name == ((Pass *)replay)->restart_name && thread->interrupted_name != 0))
        name = thread->interrupted_name;
    begin_call(replay, thread, event->time_ns, event->cpu, name);

    gint64 descriptor = event->text_fields == 0 ? weft_replay_event_get_field(event, 0) : WEFT_ARG_ABSENT;

    thread->fields[DESCRIPTOR] = descriptor != WEFT_ARG_ABSENT ? weft_datum_int((gint32)descriptor) : weft_datum_null();
    thread->fields[ARGUMENTS] = weft_call_arguments_locate(replay, event);
    weft_file_replay_enter((WeftFileReplay *)replay, &thread->files, event);
    if (thread->files.call.path != 0)
        thread->fields[FILE_NAME] = weft_datum_string(thread->files.call.path);
}

/* A child returns from the call of its parent, and so does a thread that has taken over its process's tid. */
static gboolean
returns_for_another(const WeftReplay *replay, const Thread *thread, guint32 name, gint64 result)
{
    static const char *const starts[] = {"clone", "clone3", "fork", "vfork", "execve", "execveat", NULL};

    if (thread->has_called)
        return FALSE;
    if (thread->files.base.number != WEFT_NOBODY)
        return replay->kernel.threads[thread->files.base.number].is_born_in_trace &&
               weft_replay_get_life(replay, &thread->files.base).start_ns > weft_replay_get_trace_start(replay);
    return result == 0 && g_strv_contains(starts, weft_string_pool_get(replay->strings, name));
}

/* Events were lost in between. But a resumed call keeps its first name, and a new program may be of another kind. */
static gboolean
is_other_call(const WeftReplay *replay, const Thread *thread, const WeftReplayEvent *exit)
{
    const char *name = weft_string_pool_get(replay->strings, thread->name);

    return exit->subject != 0 && exit->subject != ((const Pass *)replay)->restart_name &&
           !g_str_has_prefix(name, "exec") && !g_str_has_prefix(name, "syscall_") && !g_str_equal(name, "unknown");
}

static void
handle_exit(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);
    gint64 result = weft_replay_event_get_result(event);

    if (thread == NULL || weft_replay_event_is_twin(event, &thread->last_edge))
        return;

    if (G_UNLIKELY(thread->is_in_call && event->subject != thread->name) && is_other_call(replay, thread, event))
        give_up_call(replay, &thread->files.base, event->time_ns);

    gboolean has_entry = thread->is_in_call;

    if (G_UNLIKELY(!has_entry)) {
        guint32 name = weft_replay_name_call(replay, event);
        gboolean is_foreign = returns_for_another(replay, thread, name, result);

        begin_call(replay, thread, thread->has_called ? thread->last_ns : weft_replay_get_trace_start(replay),
                   event->cpu, name);
        thread->is_in_call = !is_foreign;
        thread->last_ns = is_foreign ? event->time_ns : thread->last_ns;
    }

    /* A probe may have told the path since the entry. */
    if (thread->files.call.arguments.call != NULL && thread->files.call.path != 0)
        thread->fields[FILE_NAME] = weft_datum_string(thread->files.call.path);

    WeftDiskVerdict verdict = weft_file_replay_leave((WeftFileReplay *)replay, &thread->files, event);

    if (verdict != WEFT_DISK_UNKNOWN)
        thread->fields[REACHED_DISK] = weft_datum_int(verdict == WEFT_DISK_REACHED);
    thread->interrupted_name = result == WEFT_ERESTART_RESTARTBLOCK ? thread->name : 0;
    if (thread->is_in_call)
        end_call(replay, thread, event->time_ns, result, !has_entry);
}

static void
end_thread(WeftReplay *replay, WeftReplayThread *thread, gint64 end_ns)
{
    give_up_call(replay, thread, end_ns);
    weft_file_replay_end_thread(replay, thread, end_ns);
}

static void
init(WeftReplay *replay)
{
    weft_file_replay_init(replay);
    ((Pass *)replay)->restart_name = weft_replay_intern(replay, "restart_syscall");
}

static const WeftReplayRule rules[] = {WEFT_FILE_RULES(handle_entry, handle_exit)};

static const WeftReplayClass class = {rules,
                                      G_N_ELEMENTS(rules),
                                      sizeof(Pass),
                                      sizeof(Thread),
                                      init,
                                      weft_file_replay_clear,
                                      weft_file_replay_begin_chunk,
                                      .end_thread = end_thread};

static const WeftSegmentLayout layout = {fields, N_FIELDS, weft_call_arguments_new_speller};

const WeftAnalysis weft_syscall_analysis = {
    .id = "syscalls",
    .version = 3,
    .segments = &layout,
    .missing = N_("It needs the entries and exits of system calls."),
    .events = {.syscalls = "*"},
    WEFT_REPLAY_ANALYSIS(&class),
};

const WeftOutput weft_syscalls_output = {
    .id = "syscalls",
    .title = N_("System Calls"),
    .description = N_("Each system call, with its arguments and result"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_syscall_analysis),
};
