/* Entries and exits cut up the states that the kernel analysis found for each thread that runs a guest. */
#include "vcpus.h"

#include "exit-reasons.h"
#include "history-writer.h"
#include "kernel/thread-choice.h"
#include "name-list.h"
#include "replay/replay-origin.h"
#include "replay/replay.h"

#include <glib/gi18n.h>

/* After those that any replay may have. */
#define RECORDS_VCPUS (WEFT_REPLAY_LACKS + 1)

static const WeftState states[WEFT_N_VCPU_STATES] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [WEFT_VCPU_UNKNOWN] = {"unknown", N_("Unknown"), WEFT_LOOK_UNKNOWN},
    [WEFT_VCPU_GUEST] = {"guest", N_("Guest code"), WEFT_LOOK_USER},
    [WEFT_VCPU_NESTED] = {"nested", N_("Nested guest"), WEFT_LOOK_GUEST, WEFT_GUEST_PATTERN_NESTED},
    [WEFT_VCPU_HYPERVISOR] = {"hypervisor", N_("Hypervisor"), WEFT_LOOK_KERNEL},
    [WEFT_VCPU_PREEMPTED] = {"preempted", N_("Preempted"), WEFT_LOOK_PREEMPTED},
    [WEFT_VCPU_WAITING] = {"waiting", N_("Waiting for a CPU"), WEFT_LOOK_WAITING},
    [WEFT_VCPU_IDLE] = {"idle", N_("Idle"), WEFT_LOOK_SLEEPING},
    [WEFT_VCPU_BLOCKED] = {"blocked", N_("Blocked in the host"), WEFT_LOOK_UNINTERRUPTIBLE},
};

static void
append_reason(guint64 value, const WeftResults *results, GString *out)
{
    g_string_append(out, weft_strings_get(weft_results_get_strings(results), weft_detail_of(value)));
}

const WeftAttributeType weft_vcpu_state_type = {WEFT_VALUE_STATE, WEFT_SUMMARY_STATES, states, WEFT_N_VCPU_STATES,
                                                append_reason};
static const WeftSchema schema = {&weft_vcpu_state_type, 1};

typedef struct {
    guint32 name; /* interned; 0 where no exit is known */
    WeftExitKind kind;
    gint64 code; /* or WEFT_ARG_ABSENT */
} Reason;

typedef struct {
    WeftVcpuRecord record;
    gint64 written_ns;         /* its states reach this far */
    WeftInterval thread_state; /* as last asked for */
    gint64 queued_ns;          /* when its thread was last put in a CPU's queue */
    gboolean is_in_guest;
    gboolean is_nested; /* its entries go to a guest of the guest */

    Reason reason; /* these three are of the exit that it has not come back from */
    gint64 exit_ns;
    gint64 hypervisor_ns;
} Vcpu;

typedef struct {
    WeftReplayThread base;
    Vcpu *vcpu;
    gint64 queued_ns;
} Thread;

typedef struct {
    WeftReplay base;
    WeftHistoryWriter *history;
    GPtrArray *vcpus;
    GHashTable *kinds; /* one more than the WeftExitKind of an interned name */
    gboolean tells_nested_exits;
    gint64 end_ns;
} Pass;

static const char *const handed_on[] = {"kvm_nested_vmexit_inject", "kvm_x86_nested_vmexit_inject", NULL};

/* The kernel's state of its thread, from where its own have been written. */
static guint
follow_thread(const Pass *self, Vcpu *vcpu)
{
    const WeftKernelResults *kernel = &self->base.kernel;
    WeftInterval *interval = &vcpu->thread_state;

    if (vcpu->record.thread == WEFT_NOBODY)
        *interval = (WeftInterval){{G_MININT64, G_MAXINT64}, WEFT_STATE_RUNNING};
    else if (!weft_range_contains(interval->range, vcpu->written_ns) &&
             !weft_history_get_at(kernel->history, kernel->threads[vcpu->record.thread].folder + WEFT_THREAD_STATE,
                                  vcpu->written_ns, interval))
        *interval = (WeftInterval){{vcpu->written_ns, G_MAXINT64}, WEFT_STATE_NONE};

    /* A wake-up may take a while to reach the thread's CPU. Until then no one keeps it waiting, as the kernel counts.
     */
    if (weft_state_of(interval->value) == WEFT_THREAD_WAITING && vcpu->queued_ns > vcpu->written_ns &&
        vcpu->queued_ns <= interval->range.end_ns)
        *interval = (WeftInterval){{vcpu->written_ns, vcpu->queued_ns}, WEFT_THREAD_BLOCKED};
    return weft_state_of(interval->value);
}

static WeftVcpuState
derive_state(const Vcpu *vcpu, guint thread_state)
{
    if (thread_state == WEFT_THREAD_PREEMPTED)
        return WEFT_VCPU_PREEMPTED;
    if (thread_state == WEFT_THREAD_WAITING)
        return WEFT_VCPU_WAITING;
    if (weft_state_is_among(thread_state, WEFT_STATES_BLOCKED))
        return vcpu->reason.name == 0 || vcpu->reason.kind == WEFT_EXIT_HALT ? WEFT_VCPU_IDLE : WEFT_VCPU_BLOCKED;
    if (vcpu->is_in_guest && thread_state != WEFT_STATE_LOST)
        return vcpu->is_nested ? WEFT_VCPU_NESTED : WEFT_VCPU_GUEST;
    return weft_state_is_among(thread_state, WEFT_STATES_ON_CPU) ? WEFT_VCPU_HYPERVISOR : WEFT_VCPU_UNKNOWN;
}

static void
write_until(Pass *self, Vcpu *vcpu, gint64 time_ns)
{
    while (vcpu->written_ns < time_ns) {
        WeftVcpuState state = derive_state(vcpu, follow_thread(self, vcpu));
        gint64 end_ns = MIN(time_ns, vcpu->thread_state.range.end_ns);

        weft_history_writer_set(self->history, vcpu->record.state, vcpu->written_ns,
                                weft_state_value(state, state >= WEFT_VCPU_HYPERVISOR ? vcpu->reason.name : 0));
        vcpu->record.has_nested |= state == WEFT_VCPU_NESTED;
        vcpu->hypervisor_ns += state == WEFT_VCPU_HYPERVISOR ? end_ns - vcpu->written_ns : 0;

        /* No thread leaves its CPU from inside a guest, so the exit was lost. */
        vcpu->is_in_guest &= state <= WEFT_VCPU_NESTED;
        vcpu->written_ns = end_ns;
    }
}

static Vcpu *
add_vcpu(Pass *self, WeftThreadNumber thread, gint32 tid, gint64 time_ns)
{
    const WeftKernelResults *kernel = &self->base.kernel;
    Vcpu *vcpu = g_new0(Vcpu, 1);
    char name[16];

    g_snprintf(name, sizeof name, "%d", tid);
    vcpu->record = (WeftVcpuRecord){WEFT_UNKNOWN_ID,
                                    thread,
                                    tid,
                                    thread != WEFT_NOBODY ? kernel->threads[thread].pid : WEFT_UNKNOWN_ID,
                                    WEFT_UNKNOWN_ID,
                                    weft_history_writer_add(self->history, WEFT_ATTRIBUTE_ROOT, name, 0)};
    vcpu->written_ns = time_ns;
    if (thread != WEFT_NOBODY) {
        WeftRange life = weft_kernel_results_get_life(kernel, thread);

        vcpu->written_ns = weft_range_is_empty(life) ? time_ns : MIN(life.start_ns, time_ns);
    }
    g_ptr_array_add(self->vcpus, vcpu);
    return vcpu;
}

static Vcpu *
find_vcpu(const Pass *self, WeftThreadNumber thread, gint32 tid)
{
    for (guint i = 0; i < self->vcpus->len; i++) {
        Vcpu *vcpu = self->vcpus->pdata[i];

        if (vcpu->record.thread == thread && vcpu->record.tid == tid)
            return vcpu;
    }
    return NULL;
}

/* The one that recorded @event, with its states written up to it; or NULL. */
static Vcpu *
catch_up(WeftReplay *replay, const WeftReplayEvent *event)
{
    Pass *self = (Pass *)replay;
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);

    if (thread == NULL)
        return NULL;
    if (thread->vcpu == NULL)
        thread->vcpu = find_vcpu(self, thread->base.number, thread->base.tid);
    if (thread->vcpu == NULL) {
        gint64 pid = weft_replay_event_get(event, WEFT_ARG_RECORDER_PID);

        thread->vcpu = add_vcpu(self, thread->base.number, thread->base.tid, event->time_ns);
        thread->vcpu->queued_ns = thread->queued_ns;
        thread->vcpu->is_in_guest = event->meaning == WEFT_KERNEL_GUEST_EXIT;
        if (pid > 0 && pid <= G_MAXINT32)
            thread->vcpu->record.pid = (gint32)pid;
    }
    write_until(self, thread->vcpu, event->time_ns);
    return thread->vcpu;
}

static gint64
get_integer(const WeftReplayEvent *event, guint field)
{
    return (event->text_fields >> field & 1) == 0 ? weft_replay_event_get_field(event, field) : WEFT_ARG_ABSENT;
}

static void
note_number(Vcpu *vcpu, gint64 number)
{
    if (number >= 0 && number < WEFT_MAX_VCPUS)
        vcpu->record.number = (gint32)number;
}

static void
end_exit(Pass *self, Vcpu *vcpu)
{
    WeftSegmentsWriter *segments = self->base.segments;

    if (vcpu->reason.name == 0)
        return;
    weft_segments_writer_add(segments, (WeftRange){vcpu->exit_ns, vcpu->written_ns}, vcpu->reason.name);
    weft_segments_writer_set(segments, WEFT_EXIT_FIELD_STATE, weft_datum_long(vcpu->record.state));
    weft_segments_writer_set(segments, WEFT_EXIT_FIELD_CODE, weft_datum_of_arg(vcpu->reason.code));
    weft_segments_writer_set(segments, WEFT_EXIT_FIELD_HYPERVISOR, weft_datum_long(vcpu->hypervisor_ns));
    vcpu->reason = (Reason){0};
}

static void
handle_entry(WeftReplay *replay, const WeftReplayEvent *event)
{
    Vcpu *vcpu = catch_up(replay, event);

    if (vcpu == NULL)
        return;
    note_number(vcpu, get_integer(event, 0));
    end_exit((Pass *)replay, vcpu);
    vcpu->is_in_guest = TRUE;
}

static Reason
read_reason(Pass *self, const WeftReplayEvent *event)
{
    Reason reason;
    const char *name = weft_exit_reason_read(&self->base, event, &reason.code);
    char number[24];

    if (name == NULL) {
        g_snprintf(number, sizeof number, "0x%" G_GINT64_MODIFIER "x", (guint64)reason.code);
        name = reason.code != WEFT_ARG_ABSENT ? number : "unknown";
    }
    reason.name = weft_replay_intern(&self->base, name);

    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(self->kinds, GUINT_TO_POINTER(reason.name)));

    if (known == 0) {
        known = weft_exit_reason_classify(name) + 1;
        g_hash_table_insert(self->kinds, GUINT_TO_POINTER(reason.name), GUINT_TO_POINTER(known));
    }
    reason.kind = known - 1;
    return reason;
}

/* The host deals with some exits of a nested guest and goes back to it. Where the trace does not tell which, only the
 * entry that was asked for is sure to be nested. */
static void
handle_exit(WeftReplay *replay, const WeftReplayEvent *event)
{
    Pass *self = (Pass *)replay;
    Vcpu *vcpu = catch_up(replay, event);

    if (vcpu == NULL)
        return;
    note_number(vcpu, get_integer(event, WEFT_N_EXIT_REASON_FIELDS));
    end_exit(self, vcpu);
    vcpu->reason = read_reason(self, event);
    vcpu->exit_ns = event->time_ns;
    vcpu->hypervisor_ns = 0;
    vcpu->is_in_guest = FALSE;
    vcpu->is_nested = vcpu->reason.kind == WEFT_EXIT_NESTED_ENTRY || (vcpu->is_nested && self->tells_nested_exits);
}

static void
handle_wakeup(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread =
        (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns);

    if (thread == NULL)
        return;
    thread->queued_ns = event->time_ns;
    if (thread->vcpu != NULL) {
        thread->vcpu->queued_ns = event->time_ns;
        write_until((Pass *)replay, thread->vcpu, event->time_ns);
    }
}

static void
handle_nested(WeftReplay *replay, const WeftReplayEvent *event)
{
    Vcpu *vcpu = catch_up(replay, event);

    if (vcpu != NULL)
        vcpu->is_nested = event->rule->names != handed_on && (vcpu->is_nested || ((Pass *)replay)->tells_nested_exits);
}

static void
handle_hypercall(WeftReplay *replay, const WeftReplayEvent *event)
{
    gint64 uid = get_integer(event, 0);
    gboolean is_for_clocks = event->rule->fields[1] == NULL || get_integer(event, 1) == WEFT_SYNC_HYPERCALL;
    Vcpu *vcpu = is_for_clocks && uid != WEFT_ARG_ABSENT ? catch_up(replay, event) : NULL;

    if (vcpu != NULL)
        vcpu->record.vm_uid = uid;
}

static void
begin_chunk(WeftReplay *replay, G_GNUC_UNUSED WeftRange range)
{
    ((Pass *)replay)->tells_nested_exits = weft_replay_has_class(replay, handed_on);
}

static void
end_trace(WeftReplay *replay, gint64 end_ns)
{
    ((Pass *)replay)->end_ns = end_ns;
}

/* QEMU calls its threads "CPU 3/KVM". That is the guest's own number, where `vcpu_id` is an APIC's and may skip some.
 */
static gint32
read_number(const char *name)
{
    char *end = NULL;
    guint64 number = g_str_has_prefix(name, "CPU ") ? g_ascii_strtoull(name + strlen("CPU "), &end, 10) : G_MAXUINT64;

    return number < WEFT_MAX_VCPUS && g_str_equal(end, "/KVM") ? (gint32)number : WEFT_UNKNOWN_ID;
}

/* One that sleeps throughout is known only by its name. */
static void
go_by_names(Pass *self)
{
    const WeftKernelResults *kernel = &self->base.kernel;

    for (WeftThreadNumber thread = WEFT_NOBODY + 1; thread < kernel->end_thread; thread++) {
        gint32 number = read_number(weft_strings_get(kernel->strings, kernel->threads[thread].name));
        Vcpu *vcpu = number != WEFT_UNKNOWN_ID ? find_vcpu(self, thread, kernel->threads[thread].tid) : NULL;
        gint64 totals_ns[WEFT_MAX_STATES];

        if (number == WEFT_UNKNOWN_ID)
            continue;

        /* A worker that a vCPU starts inherits its name, and runs without entering the guest. */
        weft_history_sum(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE,
                         weft_kernel_results_get_life(kernel, thread), totals_ns);
        if (vcpu == NULL && weft_sum_states(totals_ns, WEFT_STATES_ON_CPU) == 0 &&
            !kernel->threads[thread].is_born_in_trace)
            vcpu = add_vcpu(self, thread, kernel->threads[thread].tid, self->end_ns);
        if (vcpu != NULL)
            vcpu->record.number = number;
    }
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(WeftVcpuRecord));

    go_by_names(self);
    for (guint i = 0; i < self->vcpus->len; i++) {
        Vcpu *vcpu = self->vcpus->pdata[i];
        gint64 end_ns = self->end_ns;

        if (vcpu->record.thread != WEFT_NOBODY)
            end_ns = MIN(end_ns, weft_kernel_results_get_life(&self->base.kernel, vcpu->record.thread).end_ns);
        write_until(self, vcpu, end_ns);
        end_exit(self, vcpu);
        weft_history_writer_close(self->history, vcpu->record.state, vcpu->written_ns);
        g_array_append_val(records, vcpu->record);
    }
    weft_results_writer_set_array(self->base.out, RECORDS_VCPUS, records);
    weft_replay_finish(pass);
}

static void
init(WeftReplay *replay)
{
    static const char *const fields[WEFT_N_EXIT_FIELDS] = {"state", "code", "hypervisor_ns"};
    Pass *self = (Pass *)replay;

    self->history = weft_results_writer_get_history(replay->out);
    self->vcpus = g_ptr_array_new_with_free_func(g_free);
    self->kinds = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < WEFT_N_EXIT_FIELDS; i++)
        weft_segments_writer_add_field(replay->segments, fields[i]);
}

static void
clear(WeftReplay *replay)
{
    g_ptr_array_unref(((Pass *)replay)->vcpus);
    g_hash_table_unref(((Pass *)replay)->kinds);
}

static const WeftReplayRule rules[] = {
    {handle_entry, WEFT_KERNEL_GUEST_ENTRY, .is_needed = TRUE, .fields = {"vcpu_id"}},
    {handle_exit, WEFT_KERNEL_GUEST_EXIT, .is_needed = TRUE, .fields = {WEFT_EXIT_REASON_FIELDS, "vcpu_id"}},
    {handle_wakeup, WEFT_KERNEL_WAKEUP},
    {handle_nested, WEFT_KERNEL_OTHER, handed_on},
    {handle_nested, WEFT_KERNEL_OTHER,
     WEFT_NAMES("kvm_nested_vmrun", "kvm_x86_nested_vmrun", "kvm_nested_vmenter", "kvm_x86_nested_vmenter",
                "kvm_nested_vmexit", "kvm_x86_nested_vmexit")},
    {handle_hypercall, WEFT_KERNEL_OTHER, WEFT_NAMES("vmsync_gh_host", "vmsync_hg_host"), .fields = {"vm_uid"}},
    {handle_hypercall, WEFT_KERNEL_OTHER, WEFT_NAMES("kvm_hypercall", "kvm_x86_hypercall"), .fields = {"a1", "nr"}},
};

static const WeftReplayClass class = {rules, G_N_ELEMENTS(rules), sizeof(Pass), sizeof(Thread), init,
                                      clear, begin_chunk,         end_trace};

const WeftAnalysis weft_vcpu_analysis = {
    .id = "virtual-cpus",
    .version = 2,
    .needs = &weft_kernel_analysis,
    .schema = &schema,
    .replay = &class,
    .missing = N_("It needs the entries to guests and the exits from them, from the host."),
    .events = {.kernel = "kvm_x86_entry,kvm_x86_exit,kvm_x86_hypercall,kvm_x86_nested_*,vmsync_*"},
    .rate = weft_replay_rate,
    .pass_new = weft_replay_new,
    .pass_free = weft_replay_free,
    .begin_trace = weft_replay_begin_trace,
    .feed = weft_replay_feed,
    .end_trace = weft_replay_end_trace,
    .finish = finish,
};

const WeftVcpuRecord *
weft_vcpu_records_get(const WeftResults *results, guint *n_records)
{
    gsize size;
    const WeftVcpuRecord *records = (const WeftVcpuRecord *)weft_results_get_records(results, RECORDS_VCPUS, &size);

    *n_records = (guint)(size / sizeof *records);
    return records;
}
