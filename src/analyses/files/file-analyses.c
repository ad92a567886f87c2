/* Turns what happens to files into segments. */
#include "file-replay.h"
#include "order.h"
#include "shared-events.h"

#include <glib/gi18n.h>

#define NEEDS                                                                                                          \
    .missing = N_("It needs system calls, and to name files that are already open the statedump."),                    \
    .events = {.kernel = "lttng_statedump_file_descriptor," WEFT_DISK_EVENTS, .syscalls = "*"}

static const WeftTableColumn operation_fields[WEFT_N_OPERATION_FIELDS] = {
    [WEFT_OPERATION_FIELD_KIND] = {"kind"},       [WEFT_OPERATION_FIELD_TYPE] = {"type"},
    [WEFT_OPERATION_FIELD_MARKS] = {"marks"},     [WEFT_OPERATION_FIELD_BYTES] = {"bytes"},
    [WEFT_OPERATION_FIELD_TID] = {"tid"},         [WEFT_OPERATION_FIELD_PID] = {"pid"},
    [WEFT_OPERATION_FIELD_PROCESS] = {"process"},
};

static const WeftTableColumn session_fields[WEFT_N_SESSION_FIELDS] = {
    [WEFT_SESSION_FIELD_TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [WEFT_SESSION_FIELD_PID] = {"pid", N_("PID"), WEFT_COLUMN_ID},
    [WEFT_SESSION_FIELD_PROCESS] = {"process", N_("Process"), WEFT_COLUMN_TEXT},
    [WEFT_SESSION_FIELD_ACCESS] = {"access", N_("Access"), WEFT_COLUMN_TEXT},
    [WEFT_SESSION_FIELD_PATTERN] = {"pattern", N_("Pattern"), WEFT_COLUMN_TEXT},
    [WEFT_SESSION_FIELD_READS] = {"reads", N_("Reads"), WEFT_COLUMN_COUNT},
    [WEFT_SESSION_FIELD_WRITES] = {"writes", N_("Writes"), WEFT_COLUMN_COUNT},
    [WEFT_SESSION_FIELD_READ_BYTES] = {"read_bytes", N_("Bytes Read"), WEFT_COLUMN_COUNT},
    [WEFT_SESSION_FIELD_WRITTEN_BYTES] = {"written_bytes", N_("Bytes Written"), WEFT_COLUMN_COUNT},
    [WEFT_SESSION_FIELD_INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

static void
handle_entry(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftFileThread *thread = (WeftFileThread *)weft_replay_get_recorder(replay, event);

    if (thread != NULL)
        weft_file_replay_enter((WeftFileReplay *)replay, thread, event);
}

static void
handle_exit(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftFileThread *thread = (WeftFileThread *)weft_replay_get_recorder(replay, event);

    if (thread != NULL)
        weft_file_replay_leave((WeftFileReplay *)replay, thread, event);
}

static void
add_operation(WeftReplay *replay, const WeftFileThread *thread, const WeftFileDeed *deed)
{
    const WeftDatum fields[WEFT_N_OPERATION_FIELDS] = {
        [WEFT_OPERATION_FIELD_KIND] = weft_datum_int((gint32)deed->operation),
        [WEFT_OPERATION_FIELD_TYPE] = weft_datum_int((gint32)deed->type),
        [WEFT_OPERATION_FIELD_MARKS] = weft_datum_int((gint32)deed->marks),
        [WEFT_OPERATION_FIELD_BYTES] = weft_datum_long(deed->n_bytes),
        [WEFT_OPERATION_FIELD_TID] = weft_datum_int(thread->base.tid),
        [WEFT_OPERATION_FIELD_PID] = weft_datum_int(thread->process.pid),
        [WEFT_OPERATION_FIELD_PROCESS] = weft_datum_string(thread->process.name),
    };

    weft_replay_add_segment(replay, deed->range, deed->path, fields);
}

static void
add_session(WeftReplay *replay, const WeftOpenFile *file)
{
    static const char *const accesses[2][2] = {{"control-only", "write-only"}, {"read-only", "read-write"}};
    const WeftFileReplay *self = (const WeftFileReplay *)replay;
    WeftRange range = {file->opened_ns, self->now_ns};
    guint64 n_reads = file->counts[WEFT_OPERATION_READ], n_writes = file->counts[WEFT_OPERATION_WRITE];

    if (file->type != WEFT_FILE_WITH_PATH)
        return;

    const WeftDatum fields[WEFT_N_SESSION_FIELDS] = {
        [WEFT_SESSION_FIELD_TID] = weft_datum_int(file->tid),
        [WEFT_SESSION_FIELD_PID] = weft_datum_int(file->process.pid),
        [WEFT_SESSION_FIELD_PROCESS] = weft_datum_string(file->process.name),
        [WEFT_SESSION_FIELD_ACCESS] =
            weft_datum_string(weft_replay_intern(replay, accesses[n_reads > 0][n_writes > 0])),
        [WEFT_SESSION_FIELD_PATTERN] =
            n_reads + n_writes > 0
                ? weft_datum_string(weft_replay_intern(replay, file->has_jumped ? "random" : WEFT_SEQUENTIAL))
                : weft_datum_null(),
        [WEFT_SESSION_FIELD_READS] = weft_datum_long((gint64)n_reads),
        [WEFT_SESSION_FIELD_WRITES] = weft_datum_long((gint64)n_writes),
        [WEFT_SESSION_FIELD_READ_BYTES] = weft_datum_long((gint64)file->bytes[WEFT_OPERATION_READ]),
        [WEFT_SESSION_FIELD_WRITTEN_BYTES] = weft_datum_long((gint64)file->bytes[WEFT_OPERATION_WRITE]),
        [WEFT_SESSION_FIELD_INCOMPLETE] = weft_datum_int(!file->is_open_seen || self->is_cut ||
                                                         weft_replay_cpu_has_loss(replay, WEFT_ANY_CPU, range)),
    };

    weft_replay_add_segment(replay, range, file->path, fields);
}

static void
init_operations(WeftReplay *replay)
{
    weft_file_replay_init(replay);
    ((WeftFileReplay *)replay)->on_deed = add_operation;
}

static void
init_sessions(WeftReplay *replay)
{
    weft_file_replay_init(replay);
    ((WeftFileReplay *)replay)->watcher.on_close = add_session;
}

int
weft_late_name_compare(gconstpointer a, gconstpointer b)
{
    const WeftLateName *first = a, *second = b;

    if (first->pid != second->pid)
        return WEFT_COMPARE(first->pid, second->pid);
    if (first->unnamed != second->unnamed)
        return WEFT_COMPARE(first->unnamed, second->unnamed);
    return (first->range.start_ns >= second->range.end_ns) - (second->range.start_ns >= first->range.end_ns);
}

static void
end_trace(WeftReplay *replay, G_GNUC_UNUSED gint64 end_ns)
{
    g_array_sort(((WeftFileReplay *)replay)->late_names, weft_late_name_compare);
    weft_results_writer_set_array(replay->out, WEFT_RECORDS_LATE_NAMES, ((WeftFileReplay *)replay)->late_names);
    weft_replay_set_lacks(replay, (weft_replay_has_meaning(replay, WEFT_KERNEL_SYSCALL_ENTRY, "close") ? 0u : 1u) |
                                      (weft_replay_has_class(replay, weft_dumped_file_names) ? 0u : 2u));
}

static void
add_warnings(G_GNUC_UNUSED const WeftAnalysis *analysis, const WeftResults *results, GPtrArray *warnings)
{
    static const char *const sentences[] = {
        N_("The trace has no close calls, so a descriptor may have passed to another file unseen. Record all system "
           "calls, by name."),
        N_("Files that were already open go by their descriptors, as all do in ftrace and perf without a probe "
           "vfs_getname. Record their paths with: weft record --profile files --tracer lttng"),
        NULL};

    weft_replay_warn_of_lacks(results, sentences, warnings);
}

static const WeftReplayRule rules[] = {WEFT_FILE_RULES(handle_entry, handle_exit)};

#define CLASS(init)                                                                                                    \
    {                                                                                                                  \
        rules, G_N_ELEMENTS(rules), sizeof(WeftFileReplay), sizeof(WeftFileThread), init, weft_file_replay_clear,      \
            weft_file_replay_begin_chunk, end_trace, weft_file_replay_end_thread                                       \
    }

static const WeftReplayClass operation_class = CLASS(init_operations);
static const WeftReplayClass session_class = CLASS(init_sessions);
static const WeftSegmentLayout operation_layout = {operation_fields, WEFT_N_OPERATION_FIELDS};
static const WeftSegmentLayout session_layout = {session_fields, WEFT_N_SESSION_FIELDS};

const WeftAnalysis weft_file_operation_analysis = {
    .id = "files",
    .version = 4,
    .segments = &operation_layout,
    NEEDS,
    .add_warnings = add_warnings,
    WEFT_REPLAY_ANALYSIS(&operation_class),
};

const WeftAnalysis weft_file_session_analysis = {
    .id = "file-sessions",
    .version = 4,
    .segments = &session_layout,
    NEEDS,
    WEFT_REPLAY_ANALYSIS(&session_class),
};
