/* No event ends a fault or tells its kind. Both are inferred from what its thread does next. */
#include "fault-waits.h"
#include "faults.h"
#include "files/submissions.h"
#include "replay/replay-origin.h"
#include "segment-tables.h"
#include "shared-events.h"

#include <glib/gi18n.h>

#define PAGE_BYTES 4096
#define NO_READ G_MAXINT64
#define ADDRESS_TEXT "address_text"

/* In x86's error code. */
#define CODE_PRESENT 1
#define CODE_WRITE 2
#define CODE_FETCH 16

enum {
    ADDRESS,
    CODE,
    WEIGHT,
    CONVERTED_ADDRESS, /* these two are in perf's CTF */
    CONVERTED_WEIGHT
};

typedef enum {
    READ,
    WRITE,
    EXECUTE,
    N_ACCESSES
} Access;

const char *const weft_fault_kind_names[WEFT_N_FAULT_KINDS] = {"unknown", "minor", "major"};

static const char *const user_names[] = {"x86_exceptions_page_fault_user", "page_fault_user", NULL};
static const char *const kernel_names[] = {"x86_exceptions_page_fault_kernel", "page_fault_kernel", NULL};
static const char *const sample_names[] = {"page-faults", "faults", NULL};
static const char *const minor_names[] = {"minor-faults", NULL};
static const char *const major_names[] = {"major-faults", NULL};
static const char *const completion_names[] = {"block_rq_complete", NULL};

static const WeftTableColumn fields[WEFT_N_FAULT_FIELDS] = {
    [WEFT_FAULT_FIELD_TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [WEFT_FAULT_FIELD_PID] = {"pid", N_("PID"), WEFT_COLUMN_ID},
    [WEFT_FAULT_FIELD_PROCESS] = {"process", N_("Process"), WEFT_COLUMN_TEXT},
    [WEFT_FAULT_FIELD_KIND] = {"kind", N_("Kind"), WEFT_COLUMN_TEXT, .is_for_programs = TRUE},
    [WEFT_FAULT_FIELD_ADDRESS] = {"address", N_("Address"), WEFT_COLUMN_ID, .is_for_programs = TRUE},
    [WEFT_FAULT_FIELD_ADDRESS_TEXT] = {ADDRESS_TEXT, N_("Address"), WEFT_COLUMN_TEXT},
    [WEFT_FAULT_FIELD_ACCESS] = {"access", N_("Access"), WEFT_COLUMN_TEXT},
    [WEFT_FAULT_FIELD_IS_PRESENT] = {"present", N_("Present"), WEFT_COLUMN_FLAG},
    [WEFT_FAULT_FIELD_IN_KERNEL] = {"in_kernel", N_("In Kernel"), WEFT_COLUMN_FLAG},
    [WEFT_FAULT_FIELD_CPU_NS] = {"cpu_ns", N_("On CPU"), WEFT_COLUMN_DURATION},
    [WEFT_FAULT_FIELD_DISK_NS] = {"disk_ns", N_("Disk"), WEFT_COLUMN_DURATION},
    [WEFT_FAULT_FIELD_BLOCKED_NS] = {"blocked_ns", N_("Other Waits"), WEFT_COLUMN_DURATION},
    [WEFT_FAULT_FIELD_RUNNABLE_NS] = {"runnable_ns", N_("Runnable"), WEFT_COLUMN_DURATION},
    [WEFT_FAULT_FIELD_READ_BYTES] = {"read_bytes", N_("Bytes Read"), WEFT_COLUMN_COUNT},
    [WEFT_FAULT_FIELD_READ_AHEAD] = {"read_ahead_pages", N_("Pages Ahead"), WEFT_COLUMN_COUNT},
    [WEFT_FAULT_FIELD_WEIGHT] = {"weight", N_("Weight"), WEFT_COLUMN_COUNT, .is_for_programs = TRUE},
    [WEFT_FAULT_FIELD_IS_TIMED] = {WEFT_TIMED, N_("Duration"), WEFT_COLUMN_FLAG, .is_for_programs = TRUE},
    [WEFT_FAULT_FIELD_INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

typedef struct {
    gboolean is_open;
    gint64 start_ns;
    gint64 address, code; /* or WEFT_ARG_ABSENT */
    gint64 weight;
    WeftDatum in_kernel;
    gboolean has_left_cpu;

    gint64 first_read_ns, last_read_ns; /* the first is NO_READ if there was none */
    gint64 device, read_bytes;
    gboolean has_vague_read;
} Fault;

typedef struct {
    WeftReplayThread base;
    WeftReplayProcess process;
    Fault fault;
} Thread;

typedef struct {
    WeftReplay base;
    guint32 kind_names[WEFT_N_FAULT_KINDS];
    guint32 access_names[N_ACCESSES];
    gboolean has_major_fault;

    /* Of the present trace. */
    guint n_traces;
    const char *const *submissions;
    gboolean has_calls, has_tracepoints, has_samples, has_completions;
    gint64 last_completion_ns;
} Pass;

/* The thread went on while the disk read, so it had its page: that was read-ahead. */
static gboolean
has_read_in_passing(const Pass *self, const Fault *fault)
{
    return self->has_completions && self->last_completion_ns < fault->first_read_ns;
}

static WeftFaultKind
infer_kind(const Pass *self, const Thread *thread, const WeftFaultWaits *waits)
{
    const Fault *fault = &thread->fault;

    if (fault->code != WEFT_ARG_ABSENT && (fault->code & CODE_PRESENT) != 0)
        return WEFT_FAULT_MINOR;
    if (thread->base.number == WEFT_NOBODY)
        return WEFT_FAULT_UNKNOWN;
    if (waits->disk_ns + waits->blocked_ns == 0 &&
        (fault->first_read_ns == NO_READ || has_read_in_passing(self, fault)))
        return waits->is_vague || fault->has_vague_read ? WEFT_FAULT_UNKNOWN : WEFT_FAULT_MINOR;

    /* The call that it is in may have gone on to wait for its own reasons. */
    return fault->in_kernel.integer != 0 ? WEFT_FAULT_UNKNOWN : WEFT_FAULT_MAJOR;
}

static void
set_field(Pass *self, guint field, WeftDatum datum)
{
    weft_segments_writer_set(self->base.segments, field, datum);
}

static void
add_fault(Pass *self, const Thread *thread, WeftFaultKind kind, gint64 end_ns, gboolean is_incomplete)
{
    const Fault *fault = &thread->fault;

    weft_segments_writer_add(self->base.segments, (WeftRange){fault->start_ns, end_ns}, self->kind_names[kind]);
    set_field(self, WEFT_FAULT_FIELD_TID, weft_datum_int(thread->base.tid));
    set_field(self, WEFT_FAULT_FIELD_PID, weft_datum_int(thread->process.pid));
    set_field(self, WEFT_FAULT_FIELD_PROCESS, weft_datum_string(thread->process.name));
    set_field(self, WEFT_FAULT_FIELD_KIND, weft_datum_string(self->kind_names[kind]));
    set_field(self, WEFT_FAULT_FIELD_ADDRESS, weft_datum_of_arg(fault->address));
    set_field(self, WEFT_FAULT_FIELD_ADDRESS_TEXT, weft_datum_of_arg(fault->address));
    set_field(self, WEFT_FAULT_FIELD_IN_KERNEL, fault->in_kernel);
    set_field(self, WEFT_FAULT_FIELD_WEIGHT, weft_datum_long(fault->weight));
    set_field(self, WEFT_FAULT_FIELD_IS_TIMED, weft_datum_int(end_ns > fault->start_ns));
    set_field(self, WEFT_FAULT_FIELD_INCOMPLETE, weft_datum_int(is_incomplete));
    if (fault->code != WEFT_ARG_ABSENT) {
        Access access = (fault->code & CODE_FETCH) != 0 ? EXECUTE : (fault->code & CODE_WRITE) != 0 ? WRITE : READ;

        set_field(self, WEFT_FAULT_FIELD_ACCESS, weft_datum_string(self->access_names[access]));
        set_field(self, WEFT_FAULT_FIELD_IS_PRESENT, weft_datum_int((fault->code & CODE_PRESENT) != 0));
    }
    if (kind != WEFT_FAULT_UNKNOWN && self->submissions != NULL &&
        (kind == WEFT_FAULT_MAJOR || fault->read_bytes > 0)) {
        set_field(self, WEFT_FAULT_FIELD_READ_BYTES, weft_datum_long(fault->read_bytes));
        set_field(self, WEFT_FAULT_FIELD_READ_AHEAD,
                  weft_datum_long(MAX(fault->read_bytes / PAGE_BYTES - (kind == WEFT_FAULT_MAJOR), 0)));
    }
}

static void
set_waits(Pass *self, const WeftFaultWaits *waits, gint64 duration_ns)
{
    set_field(self, WEFT_FAULT_FIELD_CPU_NS,
              weft_datum_long(duration_ns - waits->disk_ns - waits->blocked_ns - waits->runnable_ns));
    set_field(self, WEFT_FAULT_FIELD_DISK_NS, weft_datum_long(waits->disk_ns));
    set_field(self, WEFT_FAULT_FIELD_BLOCKED_NS, weft_datum_long(waits->blocked_ns));
    set_field(self, WEFT_FAULT_FIELD_RUNNABLE_NS, weft_datum_long(waits->runnable_ns));
}

/* A fault has a kind from perf's samples, or else from switches, calls and block events. The last may have been
 * recorded and never have come, so they are missed only once a fault has waited. */
static void
note_lacks(Pass *self)
{
    WeftReplay *replay = &self->base;
    gboolean lacks_blocks = self->submissions == NULL && self->has_major_fault;

    if (!weft_replay_has_class(replay, minor_names) && !weft_replay_has_class(replay, major_names))
        weft_replay_set_lacks(
            replay, replay->kernel.history == NULL ? 1u : (self->has_calls ? 0u : 2u) | (lacks_blocks ? 4u : 0u));
}

/* @told is its kind where a sample says, which also marks its end. */
static void
close_window(Pass *self, Thread *thread, gint64 time_ns, WeftFaultKind told)
{
    Fault *fault = &thread->fault;
    WeftFaultQuestion question = {
        {fault->start_ns, time_ns}, fault->first_read_ns, self->has_calls || told != WEFT_FAULT_UNKNOWN};
    WeftFaultWaits waits = {fault->start_ns};
    gboolean has_loss = weft_replay_thread_has_loss(&self->base, &thread->base, question.window);

    if (fault->has_left_cpu && thread->base.number != WEFT_NOBODY)
        waits = weft_fault_waits_measure(&self->base.kernel, thread->base.number, question);

    WeftFaultKind kind = told != WEFT_FAULT_UNKNOWN || has_loss ? told : infer_kind(self, thread, &waits);
    gint64 end_ns = told != WEFT_FAULT_UNKNOWN ? time_ns : kind == WEFT_FAULT_MAJOR ? waits.end_ns : fault->start_ns;

    add_fault(self, thread, kind, end_ns, has_loss || (kind == WEFT_FAULT_MAJOR && kind != told && waits.is_cut));
    if (kind == WEFT_FAULT_MAJOR && end_ns > fault->start_ns && thread->base.number != WEFT_NOBODY)
        set_waits(self, &waits, end_ns - fault->start_ns);
    if (kind == WEFT_FAULT_MAJOR && !self->has_major_fault) {
        self->has_major_fault = TRUE;
        note_lacks(self); /* the trace may have ended already */
    }
    fault->is_open = FALSE;
}

static gint64
get_either(const WeftReplayEvent *event, guint field, guint other)
{
    gint64 value = weft_replay_event_get_field(event, field);

    return value != WEFT_ARG_ABSENT ? value : weft_replay_event_get_field(event, other);
}

static Thread *
open_window(Pass *self, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(&self->base, event);

    if (thread == NULL)
        return NULL;
    if (thread->fault.is_open)
        close_window(self, thread, event->time_ns, WEFT_FAULT_UNKNOWN);
    if (thread->process.pid == 0 || thread->base.number == WEFT_NOBODY)
        thread->process = weft_replay_find_process(&self->base, &thread->base, event);
    thread->fault = (Fault){TRUE,
                            event->time_ns,
                            get_either(event, ADDRESS, CONVERTED_ADDRESS),
                            weft_replay_event_get_field(event, CODE),
                            CLAMP(get_either(event, WEIGHT, CONVERTED_WEIGHT), 1, G_MAXINT32),
                            .first_read_ns = NO_READ,
                            .last_read_ns = event->time_ns};
    return thread;
}

static void
handle_tracepoint(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = open_window((Pass *)replay, event);

    if (thread != NULL)
        thread->fault.in_kernel = weft_datum_int(event->rule->names == kernel_names);
}

static void
handle_sample(WeftReplay *replay, const WeftReplayEvent *event)
{
    if (!((Pass *)replay)->has_tracepoints)
        open_window((Pass *)replay, event);
}

/* perf counts these as a fault ends. Only where each is sampled is it sure to be the one that is open. */
static void
handle_outcome(WeftReplay *replay, const WeftReplayEvent *event)
{
    Pass *self = (Pass *)replay;
    gboolean has_starts = self->has_tracepoints || self->has_samples;
    Thread *thread = has_starts ? (Thread *)weft_replay_get_recorder(replay, event) : open_window(self, event);

    if (thread != NULL && thread->fault.is_open && (thread->fault.weight == 1 || !has_starts))
        close_window(self, thread, event->time_ns,
                     event->rule->names == major_names ? WEFT_FAULT_MAJOR : WEFT_FAULT_MINOR);
}

static void
handle_next_step(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);

    if (thread != NULL && thread->fault.is_open)
        close_window((Pass *)replay, thread, event->time_ns, WEFT_FAULT_UNKNOWN);
}

static void
handle_switch(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread =
        (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns);

    if (thread != NULL)
        thread->fault.has_left_cpu = TRUE;
}

static void
handle_submission(WeftReplay *replay, const WeftReplayEvent *event)
{
    const Pass *self = (const Pass *)replay;
    Thread *thread = event->rule->names == self->submissions ? (Thread *)weft_replay_get_recorder(replay, event) : NULL;

    if (thread == NULL || !thread->fault.is_open)
        return;

    Fault *fault = &thread->fault;
    WeftBlockSubmission submission = weft_submission_read(replay, event);

    /* A stacked device passes the same read on to the one beneath it. */
    if (submission.read_bytes == 0 || (fault->first_read_ns != NO_READ && submission.device != fault->device))
        return;
    if (!self->has_calls && event->time_ns - fault->last_read_ns > WEFT_FAULT_REACH_NS) {
        fault->has_vague_read = TRUE;
        return;
    }
    fault->first_read_ns = MIN(fault->first_read_ns, event->time_ns);
    fault->last_read_ns = event->time_ns;
    fault->device = submission.device;
    fault->read_bytes += submission.read_bytes;
}

static void
handle_completion(WeftReplay *replay, const WeftReplayEvent *event)
{
    ((Pass *)replay)->last_completion_ns = event->time_ns;
}

static void
end_thread(WeftReplay *replay, WeftReplayThread *thread, gint64 end_ns)
{
    if (((Thread *)thread)->fault.is_open)
        close_window((Pass *)replay, (Thread *)thread, end_ns, WEFT_FAULT_UNKNOWN);
}

static void
end_trace(WeftReplay *replay, G_GNUC_UNUSED gint64 end_ns)
{
    note_lacks((Pass *)replay);
}

static void
add_warnings(G_GNUC_UNUSED const WeftAnalysis *analysis, const WeftResults *results, GPtrArray *warnings)
{
    static const char *const sentences[] = {
        N_("Without switches, major faults cannot be told from minor ones. Record sched_switch, or perf's major-faults "
           "and minor-faults."),
        N_("Without system calls, a call's wait just after a minor fault makes it look major. Record them with: "
           "weft record --profile page-faults"),
        N_("Without block events, what faults read from storage is not known. Record them with: "
           "weft record --profile page-faults"),
        NULL};

    weft_replay_warn_of_lacks(results, sentences, warnings);
}

static void
begin_chunk(WeftReplay *replay, G_GNUC_UNUSED WeftRange range)
{
    Pass *self = (Pass *)replay;

    if (self->n_traces == replay->traces->len)
        return;
    self->n_traces = replay->traces->len;
    self->submissions = weft_submissions_choose(replay);
    self->has_calls = weft_replay_has_meaning(replay, WEFT_KERNEL_SYSCALL_ENTRY, NULL);
    self->has_tracepoints = weft_replay_has_class(replay, user_names);
    self->has_samples = weft_replay_has_class(replay, sample_names);
    self->has_completions = weft_replay_has_class(replay, completion_names);
    self->last_completion_ns = G_MININT64;
}

static void
init(WeftReplay *replay)
{
    static const char *const accesses[N_ACCESSES] = {"read", "write", "execute"};
    Pass *self = (Pass *)replay;

    for (WeftFaultKind kind = 0; kind < WEFT_N_FAULT_KINDS; kind++)
        self->kind_names[kind] = weft_replay_intern(replay, weft_fault_kind_names[kind]);
    for (Access access = 0; access < N_ACCESSES; access++)
        self->access_names[access] = weft_replay_intern(replay, accesses[access]);
}

#define FAULT_FIELDS .fields = {"address", "error_code", "context.weight", "perf_addr", "perf_period"}

static const WeftReplayRule rules[] = {
    {handle_tracepoint, WEFT_KERNEL_OTHER, user_names, FAULT_FIELDS},
    {handle_tracepoint, WEFT_KERNEL_OTHER, kernel_names, FAULT_FIELDS},
    {handle_sample, WEFT_KERNEL_OTHER, sample_names, FAULT_FIELDS},
    {handle_outcome, WEFT_KERNEL_OTHER, minor_names, FAULT_FIELDS},
    {handle_outcome, WEFT_KERNEL_OTHER, major_names, FAULT_FIELDS},
    {handle_next_step, WEFT_KERNEL_SYSCALL_ENTRY, .is_aside = TRUE, .is_once_in_a_row = TRUE},
    {handle_next_step, WEFT_KERNEL_SYSCALL_EXIT, .is_aside = TRUE, .is_once_in_a_row = TRUE},
    {handle_next_step, WEFT_KERNEL_EXIT, .is_aside = TRUE},
    {handle_switch, WEFT_KERNEL_SWITCH, .is_aside = TRUE},
    {handle_completion, WEFT_KERNEL_OTHER, completion_names, .is_aside = TRUE},
    WEFT_SUBMISSION_RULES(handle_submission),
};

static const WeftReplayClass class = {
    rules, G_N_ELEMENTS(rules),        sizeof(Pass),           sizeof(Thread),
    init,  .begin_chunk = begin_chunk, .end_trace = end_trace, .end_thread = end_thread};

static void
append_address(G_GNUC_UNUSED const WeftSegmentSpeller *speller, G_GNUC_UNUSED guint part, gint64 value, GString *out)
{
    g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", (guint64)value);
}

static WeftSegmentSpeller *
new_speller(G_GNUC_UNUSED const WeftExperiment *experiment)
{
    static const WeftSegmentSpeller speller = {ADDRESS_TEXT, append_address};

    return g_atomic_rc_box_dup(sizeof speller, (WeftSegmentSpeller *)&speller);
}

static const WeftSegmentLayout layout = {fields, WEFT_N_FAULT_FIELDS, new_speller};

const WeftAnalysis weft_page_fault_analysis = {
    .id = "page-faults",
    .version = 2,
    .segments = &layout,
    .missing = N_("It needs page faults, and to tell their kinds switches, system calls and block events. Where they "
                  "are not x86's, use: perf record -c 1 -e page-faults,major-faults,minor-faults."),
    .events = {.kernel = "x86_exceptions_page_fault_*," WEFT_DISK_EVENTS, .syscalls = "*"},
    .add_warnings = add_warnings,
    WEFT_REPLAY_ANALYSIS(&class),
};
