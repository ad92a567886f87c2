/* The calls and acts in a kernel trace. */
#include "acts.h"
#include "calls.h"
#include "files/file-replay.h"

#include <glib/gi18n.h>

/* With these results the kernel makes the same call again, unless a signal's handler comes first. */
#define FIRST_RESTART (-512)
#define LAST_RESTART (-514)

static const WeftTableColumn fields[WEFT_N_CALL_FIELDS] = {{"tid"}, {"program"}, {"act"}};

const WeftSegmentLayout weft_call_layout = {fields, WEFT_N_CALL_FIELDS};

typedef struct {
    WeftFileThread files;
    WeftCallEdge last_edge;
    gboolean has_run;
    gint64 last_ns;
    guint32 program;    /* of its last call */
    guint32 executable; /* in a process's first thread, once a fork or an exec has told; a rename does not change it */
    guint32 name;       /* of its last call */
    WeftVerb verb;      /* of the call that it is in, until its act has been added */
    gboolean restarts;
} Thread;

typedef struct {
    gboolean is_known;
    gboolean is_skipped;
    WeftVerb verb;
} Kind;

typedef struct {
    WeftFileReplay files;
    GArray *kinds; /* by a call's name */
    GString *act;
    guint64 n_unnamed;
} Pass;

static void
add(WeftReplay *replay, Thread *thread, gint64 time_ns, guint32 name, guint32 act)
{
    thread->has_run = name != 0 || act != 0;
    thread->last_ns = time_ns;
    weft_replay_add_segment(replay, (WeftRange){time_ns, time_ns}, name,
                            (WeftDatum[]){weft_datum_int(thread->files.base.tid), weft_datum_string(thread->program),
                                          weft_datum_string(act)});
}

static void
end_run(WeftReplay *replay, Thread *thread)
{
    if (thread->has_run)
        add(replay, thread, thread->last_ns, 0, 0);
}

static Kind
get_kind(Pass *self, guint32 name)
{
    if (name >= self->kinds->len)
        g_array_set_size(self->kinds, name + 1);

    Kind *kind = &g_array_index(self->kinds, Kind, name);
    const char *text = kind->is_known ? NULL : weft_string_pool_get(self->files.base.strings, name);

    if (G_UNLIKELY(text != NULL))
        *kind = (Kind){TRUE, weft_call_is_last(text) || g_str_equal(text, "restart_syscall"), weft_verb_of_call(text)};
    return *kind;
}

static guint32
name_program(WeftReplay *replay, Thread *thread, gint64 time_ns)
{
    Thread *leader = (Thread *)weft_replay_get_thread(replay, thread->files.process.pid, time_ns);

    if (leader != NULL && leader->executable != 0)
        return leader->executable;

    guint32 name = leader != NULL ? weft_replay_name_thread(replay, &leader->files.base, time_ns) : 0;

    return name != 0 ? name : weft_replay_name_thread(replay, &thread->files.base, time_ns);
}

/* @resource is 0 where the event's own fields have to tell. */
static guint32
intern_act(Pass *self, Thread *thread, const WeftReplayEvent *event, guint32 resource)
{
    WeftReplay *replay = &self->files.base;
    WeftEvent whole = {.class = weft_replay_get_class(replay, event),
                       .chunk = replay->chunk,
                       .group = &replay->chunk->group_list[event->group],
                       .row = event->row};
    WeftVerb verb = thread->verb;

    thread->verb = WEFT_ACT_NONE;
    if (resource != 0) {
        weft_act_spell(verb, weft_string_pool_get(replay->strings, resource),
                       thread->files.call.arguments.roles[WEFT_ROLE_FLAGS], self->act);
    } else if (!weft_act_spell_event(verb, &whole, self->act)) {
        self->n_unnamed += verb != WEFT_ACT_LISTEN;
        return 0;
    }
    return weft_replay_intern(replay, self->act->str);
}

static void
handle_entry(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);

    if (thread == NULL)
        return;
    weft_file_replay_enter((WeftFileReplay *)replay, &thread->files, event);
    if (weft_replay_event_is_twin(event, &thread->last_edge))
        return;

    guint32 name = weft_replay_name_call(replay, event), act = 0;
    Kind kind = get_kind((Pass *)replay, name);
    gboolean is_restart = thread->restarts && name == thread->name;

    thread->restarts = FALSE;
    thread->verb = kind.verb;
    if (kind.is_skipped || is_restart)
        return;
    if (weft_replay_thread_has_loss(replay, &thread->files.base, (WeftRange){thread->last_ns, event->time_ns}))
        end_run(replay, thread);
    thread->name = name;
    thread->program = name_program(replay, thread, event->time_ns);

    /* An attempt counts, but for the search of the path before an exec. A client is only known on return. */
    if (kind.verb != WEFT_ACT_NONE && kind.verb != WEFT_ACT_RUN && kind.verb != WEFT_ACT_ACCEPT)
        act = intern_act((Pass *)replay, thread, event,
                         kind.verb == WEFT_ACT_USE      ? name
                         : kind.verb <= WEFT_ACT_CHANGE ? thread->files.call.path
                                                        : 0);
    add(replay, thread, event->time_ns, name, act);
}

static void
add_late_act(WeftReplay *replay, Thread *thread, const WeftReplayEvent *event, guint32 resource)
{
    guint32 act = intern_act((Pass *)replay, thread, event, resource);

    if (act != 0)
        add(replay, thread, event->time_ns, 0, act);
}

/* The act is the old program's. @path is 0 if it is not known. */
static void
begin_program(WeftReplay *replay, Thread *thread, const WeftReplayEvent *event, guint32 path)
{
    g_autofree char *name = g_path_get_basename(weft_string_pool_get(replay->strings, path));

    if (thread->verb == WEFT_ACT_RUN)
        add_late_act(replay, thread, event, path);
    end_run(replay, thread);
    thread->executable =
        path != 0 ? weft_string_pool_add(replay->strings, name, MIN(strlen(name), WEFT_COMM_LENGTH)) : 0;
}

static void
handle_exec(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread =
        (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns);
    guint32 path = event->text_fields != 0 ? weft_replay_intern_text(replay, event, &event->fields[0]) : 0;

    if (thread != NULL) {
        if (thread->verb == WEFT_ACT_RUN && thread->files.call.path != 0)
            path = thread->files.call.path;
        if (thread->program == 0)
            thread->program = name_program(replay, thread, event->time_ns - 1);
        thread->verb = WEFT_ACT_RUN;
        begin_program(replay, thread, event, path);
    }
    weft_file_replay_handle_exec(replay, event);
}

/* A child has the name of the thread that forked it, which need not be that of their program. */
static void
handle_fork(WeftReplay *replay, const WeftReplayEvent *event)
{
    gint64 parent_tid = weft_replay_event_get(event, WEFT_ARG_TID);

    weft_file_replay_handle_fork(replay, event);

    Thread *parent = (Thread *)weft_replay_get_thread(
        replay, parent_tid != WEFT_ARG_ABSENT ? parent_tid : weft_replay_get_recorder_tid(replay, event),
        event->time_ns);
    Thread *child =
        (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_OTHER_TID), event->time_ns);

    if (parent != NULL && child != NULL)
        child->executable = name_program(replay, parent, event->time_ns);
}

static void
handle_exit(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);
    gint64 result = weft_replay_event_get_result(event);

    if (thread == NULL || weft_replay_event_is_twin(event, &thread->last_edge))
        return;
    if (thread->verb == WEFT_ACT_RUN && result == 0)
        begin_program(replay, thread, event, thread->files.call.path);
    else if (thread->verb == WEFT_ACT_ACCEPT && result >= 0)
        add_late_act(replay, thread, event, 0);
    thread->verb = WEFT_ACT_NONE;
    thread->restarts = result <= FIRST_RESTART && result >= LAST_RESTART;
    weft_file_replay_leave((WeftFileReplay *)replay, &thread->files, event);
}

static void
handle_death(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread =
        (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns);

    if (thread != NULL)
        end_run(replay, thread);
    weft_file_replay_handle_death(replay, event);
}

static void
end_thread(WeftReplay *replay, WeftReplayThread *thread, gint64 end_ns)
{
    end_run(replay, (Thread *)thread);
    weft_file_replay_end_thread(replay, thread, end_ns);
}

static void
end_trace(WeftReplay *replay, G_GNUC_UNUSED gint64 end_ns)
{
    weft_results_writer_set_records(replay->out, WEFT_RECORDS_UNNAMED_ACTS,
                                    (const guint8 *)&((Pass *)replay)->n_unnamed, sizeof(guint64));
}

static void
init(WeftReplay *replay)
{
    weft_file_replay_init(replay);
    ((Pass *)replay)->kinds = g_array_new(FALSE, TRUE, sizeof(Kind));
    ((Pass *)replay)->act = g_string_new(NULL);
}

static void
clear(WeftReplay *replay)
{
    weft_file_replay_clear(replay);
    g_array_unref(((Pass *)replay)->kinds);
    g_string_free(((Pass *)replay)->act, TRUE);
}

static const WeftReplayRule rules[] = {
    {handle_exec, WEFT_KERNEL_EXEC, .is_aside = TRUE, .fields = {"filename"}},
    {handle_fork, WEFT_KERNEL_FORK, .is_aside = TRUE},
    {handle_death, WEFT_KERNEL_EXIT, .is_aside = TRUE},
    WEFT_FILE_RULES(handle_entry, handle_exit),
};

static const WeftReplayClass class = {rules, G_N_ELEMENTS(rules),          sizeof(Pass), sizeof(Thread), init,
                                      clear, weft_file_replay_begin_chunk, end_trace,    end_thread};

/* A log may spell its events as a tracer does, and must not be counted twice. Entries alone will do. */
static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    static const WeftReplayRule entries = {NULL, WEFT_KERNEL_SYSCALL_ENTRY};
    static const WeftReplayClass of_entries = {&entries, 1};
    static const WeftAnalysis lenient = {.replay = &of_entries};

    return weft_logged_call_analysis.rate(&weft_logged_call_analysis, store) > 0 ? 0
                                                                                 : weft_replay_rate(&lenient, store);
}

const WeftAnalysis weft_kernel_call_analysis = {
    .id = "behaviour",
    .version = 2,
    .segments = &weft_call_layout,
    .missing = N_("It needs system calls, from a kernel trace or from the log of Tracee, Falco or bpftrace."),
    .events = {.kernel = "lttng_statedump_file_descriptor", .syscalls = "*"},
    .replay = &class,
    .needs = &weft_kernel_analysis,
    .schema = &weft_replay_schema,
    .rate = rate,
    .pass_new = weft_replay_new,
    .pass_free = weft_replay_free,
    .begin_trace = weft_replay_begin_trace,
    .feed = weft_replay_feed,
    .end_trace = weft_replay_end_trace,
    .finish = weft_replay_finish,
};
