/* Follows each vCPU in and out of its guest. */
#include "errors.h"
#include "guest-pass.h"
#include "machines/exit-reasons.h"
#include "machines/vcpus.h"
#include "name-list.h"
#include "text.h"

#include <glib/gi18n.h>

#define LINUX_TIMER_VECTORS "236,239"

/* Without the flag that spares a flush, and the context's id. Page-table isolation takes one more bit. */
#define ROOT_BITS (G_MAXINT64 & ~G_GINT64_CONSTANT(0xfff))
#define USER_TABLE_BIT G_GINT64_CONSTANT(0x1000)

#define KVM_NAMES(name) "kvm_" name, "kvm_x86_" name

static const char *const root_events[] = {"vcpu_enter_guest", "addons_vcpu_enter_guest", NULL};
static const char *const injection_events[] = {KVM_NAMES("inj_virq"), NULL};
static const char *const acceptance_events[] = {KVM_NAMES("apic_accept_irq"), NULL};
static const char *const return_events[] = {KVM_NAMES("nested_vmexit_inject"), NULL};

enum {
    ISOLATION,
    REPLIES,
    TIMER_VECTORS,
};

static const WeftParameter parameters[] = {
    [ISOLATION] = {"page-table-isolation", N_("Whether a guest's process may have two neighbouring page tables"),
                   WEFT_NAMES("on", "off")},
    [REPLIES] = {"unseen-replies",
                 N_("Whether wake-ups that lead back to a guest process's vCPU are taken to reach it"),
                 WEFT_NAMES("on", "off")},
    [TIMER_VECTORS] = {"timer-vectors", N_("The vectors of the guests' timers, if they are not 236,239")},
};

enum {
    EXIT_VCPU = WEFT_N_EXIT_REASON_FIELDS,
    RIP,
};

static WeftGuestExit
classify_exit(const WeftReplay *replay, const WeftReplayEvent *event)
{
    const char *known = weft_exit_reason_read(replay, event, &(gint64){0});
    const char *name = known != NULL ? known : "";
    WeftExitKind kind = weft_exit_reason_classify(name);

    if (kind != WEFT_EXIT_OTHER)
        return kind == WEFT_EXIT_HALT ? WEFT_GUEST_EXIT_HALT : WEFT_GUEST_EXIT_LAUNCH;
    if (g_strv_contains(WEFT_NAMES("io", "npf", "IO_INSTRUCTION", "EPT_VIOLATION", "EPT_MISCONFIG"), name))
        return WEFT_GUEST_EXIT_WORK;

    /* A 64-bit kernel has the upper half of the addresses, and a 32-bit one may have any below 4 GiB. */
    return weft_replay_event_get_field(event, RIP) > G_MAXUINT32 ? WEFT_GUEST_EXIT_WORK : WEFT_GUEST_EXIT_OTHER;
}

WeftGuestCpu *
weft_guest_pass_ensure_cpu(WeftGuestPass *self, const WeftReplayEvent *event)
{
    WeftGuestThread *thread = (WeftGuestThread *)weft_replay_get_recorder(&self->base, event);

    if (thread == NULL || thread->base.number == WEFT_NOBODY)
        return NULL;
    thread->is_sending = FALSE;
    if (G_LIKELY(thread->cpu != NULL))
        return thread->cpu;

    WeftGuestCpu *cpu = thread->cpu = g_new0(WeftGuestCpu, 1);

    cpu->index = self->cpus->len;
    cpu->record = (WeftGuestVcpuRecord){
        thread->base.number, WEFT_UNKNOWN_ID,
        weft_history_writer_add(self->history, WEFT_ATTRIBUTE_ROOT, "vcpu", WEFT_GUEST_TYPE_HOLDER)};
    cpu->vm = weft_replay_find_process(&self->base, &thread->base, event).pid;
    cpu->halted_ns = G_MININT64;
    cpu->marks = g_array_new(FALSE, FALSE, sizeof(WeftGuestMark));
    g_ptr_array_add(self->cpus, cpu);
    return cpu;
}

/* LTTng 2.13 gives half of a pointer for it on entry. */
static void
number_cpu(WeftGuestPass *self, WeftGuestCpu *cpu, gint64 number)
{
    if (G_LIKELY(cpu->record.number >= 0 || number < 0 || number >= WEFT_MAX_VCPUS))
        return;
    cpu->record.number = (gint32)number;
    g_hash_table_insert(self->cpus_by_number, weft_guest_cpu_key(cpu->vm, number), cpu);
}

static void
handle_root(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftGuestPass *self = (WeftGuestPass *)replay;
    WeftGuestCpu *cpu = weft_guest_pass_ensure_cpu(self, event);

    for (guint i = 0; cpu != NULL && event->rule->fields[i] != NULL; i++) {
        if (weft_replay_event_get_field(event, i) != WEFT_ARG_ABSENT && (event->text_fields >> i & 1) == 0)
            cpu->next_root = (guint64)weft_replay_event_get_field(event, i);
    }
}

static void
handle_entry(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftGuestPass *self = (WeftGuestPass *)replay;
    WeftGuestCpu *cpu = weft_guest_pass_ensure_cpu(self, event);

    if (cpu == NULL)
        return;
    number_cpu(self, cpu, weft_replay_event_get_field(event, 0));
    weft_guest_cpu_enter(self, cpu, MAX(event->time_ns, cpu->has_entered ? cpu->stretch.end_ns : G_MININT64));
}

static void
handle_exit(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftGuestPass *self = (WeftGuestPass *)replay;
    WeftGuestCpu *cpu = weft_guest_pass_ensure_cpu(self, event);

    if (cpu == NULL)
        return;
    number_cpu(self, cpu, weft_replay_event_get_field(event, EXIT_VCPU));
    if (!cpu->has_entered || cpu->has_exited)
        return;
    cpu->has_exited = TRUE;
    cpu->stretch.end_ns = MAX(event->time_ns, cpu->stretch.start_ns);
    cpu->exit = classify_exit(replay, event);
    if (cpu->exit == WEFT_GUEST_EXIT_HALT)
        cpu->arrived.cause = WEFT_STATE_NONE;
    if (cpu->exit == WEFT_GUEST_EXIT_LAUNCH) {
        self->has_launches = TRUE;
        cpu->enters_nested = self->can_follow_nested;
    }
}

/* After any other exit of a nested guest, the host resumes it by itself. */
static void
handle_return(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftGuestCpu *cpu = weft_guest_pass_ensure_cpu((WeftGuestPass *)replay, event);

    if (cpu != NULL)
        cpu->enters_nested = FALSE;
}

static void
begin_chunk(WeftReplay *replay, G_GNUC_UNUSED WeftRange range)
{
    WeftGuestPass *self = (WeftGuestPass *)replay;

    self->has_roots = weft_replay_has_class(replay, root_events);
    self->has_injections = weft_replay_has_class(replay, injection_events);
    self->has_acceptances = weft_replay_has_class(replay, acceptance_events);
    self->can_follow_nested = weft_replay_has_class(replay, return_events);
}

static void
end_thread(WeftReplay *replay, WeftReplayThread *thread, gint64 end_ns)
{
    WeftGuestCpu *cpu = ((WeftGuestThread *)thread)->cpu;

    if (cpu != NULL)
        weft_guest_cpu_end((WeftGuestPass *)replay, cpu, MIN(end_ns, weft_replay_get_life(replay, thread).end_ns));
}

static void
free_cpu(gpointer data)
{
    g_array_unref(((WeftGuestCpu *)data)->marks);
    g_free(data);
}

static void
init(WeftReplay *replay)
{
    WeftGuestPass *self = (WeftGuestPass *)replay;

    self->history = weft_results_writer_get_history(replay->out);
    self->cpus = g_ptr_array_new_with_free_func(free_cpu);
    self->actors = g_ptr_array_new_with_free_func(g_free);
    self->records = g_array_new(FALSE, FALSE, sizeof(WeftGuestProcessRecord));
    self->actors_by_key = weft_guest_actor_table_new();
    self->cpus_by_number = g_hash_table_new(NULL, NULL);
}

static void
clear(WeftReplay *replay)
{
    WeftGuestPass *self = (WeftGuestPass *)replay;

    g_hash_table_unref(self->actors_by_key);
    g_hash_table_unref(self->cpus_by_number);
    g_ptr_array_unref(self->cpus);
    g_ptr_array_unref(self->actors);
    g_array_unref(self->records);
    g_free(self->bad_vector);
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    WeftGuestPass *self = (WeftGuestPass *)weft_replay_new(setup);
    const char *given = setup->arguments[TIMER_VECTORS];
    g_auto(GStrv) vectors = g_strsplit(*given != '\0' ? given : LINUX_TIMER_VECTORS, ",", -1);

    self->root_mask = ROOT_BITS & ~(g_str_equal(setup->arguments[ISOLATION], "on") ? USER_TABLE_BIT : 0);
    self->assumes_replies = g_str_equal(setup->arguments[REPLIES], "on");
    for (char **text = vectors; *text != NULL && self->bad_vector == NULL; text++) {
        gboolean is_hex = g_str_has_prefix(g_strstrip(*text), "0x");
        guint64 vector = 0;

        if (g_ascii_string_to_unsigned(*text + (is_hex ? 2 : 0), is_hex ? 16 : 10, 1, WEFT_N_VECTORS - 1, &vector,
                                       NULL))
            self->is_timer[vector] = TRUE;
        else
            self->bad_vector = weft_text_dup_printable(*text);
    }
    return &self->base.base;
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint chunk, GError **error)
{
    const WeftGuestPass *self = (const WeftGuestPass *)pass;

    if (self->bad_vector == NULL)
        return weft_replay_feed(pass, trace, chunk, error);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("timer-vectors: “%s” is not a number from 1 to 255"),
                self->bad_vector);
    return FALSE;
}

static void
finish(WeftPass *pass)
{
    WeftGuestPass *self = (WeftGuestPass *)pass;
    g_autoptr(GArray) cpus = g_array_new(FALSE, FALSE, sizeof(WeftGuestVcpuRecord));
    gboolean has_vectors = self->has_injections || self->has_acceptances;

    for (guint i = 0; i < self->actors->len; i++) {
        const WeftGuestActor *actor = g_ptr_array_index(self->actors, i);

        weft_history_writer_close(self->history, actor->state, actor->left_ns);
    }
    for (guint i = 0; i < self->cpus->len; i++) {
        const WeftGuestCpu *cpu = g_ptr_array_index(self->cpus, i);

        weft_history_writer_close(self->history, cpu->record.holder, cpu->stretch.end_ns + 1);
        g_array_append_val(cpus, cpu->record);
    }
    weft_results_writer_set_array(self->base.out, WEFT_GUEST_RECORDS_PROCESSES, self->records);
    weft_results_writer_set_array(self->base.out, WEFT_GUEST_RECORDS_VCPUS, cpus);
    weft_replay_set_lacks(&self->base,
                          (guint64)!self->has_roots << WEFT_GUEST_LACKS_ROOTS |
                              (guint64)!has_vectors << WEFT_GUEST_LACKS_VECTORS |
                              (guint64)(has_vectors && !self->has_acceptances) << WEFT_GUEST_LACKS_SENDERS |
                              (guint64)(self->has_launches && !self->can_follow_nested) << WEFT_GUEST_LACKS_NESTING);
    weft_replay_finish(pass);
}

static void
add_warnings(G_GNUC_UNUSED const WeftAnalysis *self, const WeftResults *results, GPtrArray *warnings)
{
    static const char *const sentences[WEFT_N_GUEST_LACKS + 1] = {
        [WEFT_GUEST_LACKS_ROOTS] = N_("The trace has no page-table roots, so each vCPU stands for all the processes on "
                                      "it. An event vcpu_enter_guest with the guest's cr3 would tell them apart."),
        [WEFT_GUEST_LACKS_VECTORS] = N_("The trace has no interrupts of guests, so it does not tell why they waited. "
                                        "Record kvm_x86_inj_virq and kvm_x86_apic_accept_irq."),
        [WEFT_GUEST_LACKS_SENDERS] = N_("The trace does not tell who interrupted a guest, so disks are not told from "
                                        "networks, nor who woke whom. Record kvm_x86_apic_accept_irq."),
        [WEFT_GUEST_LACKS_NESTING] = N_("A guest runs guests of its own, whose processes are taken for its own. Record "
                                        "kvm_x86_nested_vmexit_inject to tell them apart."),
    };

    weft_replay_warn_of_lacks(results, sentences, warnings);
}

static const WeftReplayRule rules[] = {
    {NULL, WEFT_KERNEL_SWITCH, .is_needed = TRUE},
    {handle_entry, WEFT_KERNEL_GUEST_ENTRY, .is_needed = TRUE, .fields = {"vcpu_id"}},
    {handle_exit, WEFT_KERNEL_GUEST_EXIT, .is_needed = TRUE,
     .fields = {WEFT_EXIT_REASON_FIELDS, [EXIT_VCPU] = "vcpu_id", [RIP] = "guest_rip"}},
    {handle_root, WEFT_KERNEL_OTHER, root_events, .fields = {"cr3", "cr3tmp", "guest_cr3"}},
    {weft_guest_handle_completion, WEFT_KERNEL_REQUEST_DONE},
    {handle_return, WEFT_KERNEL_OTHER, return_events},
    {weft_guest_handle_injection, WEFT_KERNEL_OTHER, injection_events, .fields = {"irq", "vector"}},
    {weft_guest_handle_acceptance, WEFT_KERNEL_OTHER, acceptance_events, .fields = {"vec", "apicid"}},
    {weft_guest_handle_ipi, WEFT_KERNEL_OTHER, WEFT_NAMES(KVM_NAMES("apic_ipi"))},
};

static const WeftReplayClass class = {
    rules, G_N_ELEMENTS(rules), sizeof(WeftGuestPass),    sizeof(WeftGuestThread), init,
    clear, begin_chunk,         .end_thread = end_thread,
};

const WeftAnalysis weft_guest_analysis = {
    .id = "guest-processes",
    .version = 1,
    .needs = &weft_kernel_analysis,
    .schema = &weft_guest_schema,
    .replay = &class,
    .parameters = parameters,
    .n_parameters = G_N_ELEMENTS(parameters),
    .missing = N_("It needs a KVM host's switches and its entries to guests."),
    .events = {.kernel = "kvm_x86_entry,kvm_x86_exit,kvm_x86_inj_virq,kvm_x86_apic_accept_irq,kvm_x86_apic_ipi,"
                         "kvm_x86_nested_*,vcpu_enter_guest,addons_vcpu_enter_guest,block_rq_complete"},
    .rate = weft_replay_rate,
    .pass_new = pass_new,
    .pass_free = weft_replay_free,
    .begin_trace = weft_replay_begin_trace,
    .feed = feed,
    .end_trace = weft_replay_end_trace,
    .finish = finish,
    .add_warnings = add_warnings,
};
