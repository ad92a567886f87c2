#include "guest-pass.h"

/* Linux's call-function and reschedule vectors. */
#define FIRST_IPI_VECTOR 251
#define LAST_IPI_VECTOR 253

/* A completion passes through a few of the host's threads, each soon after the other. */
#define MAX_HOPS 4
#define MAX_HOP_NS 20000000
#define MAX_COMPLETING_NS 50000

#define VHOST_PREFIX "vhost-"

static WeftGuestState
read_softirq(const char *name)
{
    if (g_str_has_prefix(name, "NET_"))
        return WEFT_GUEST_NETWORK;
    return g_str_equal(name, "BLOCK") || g_str_equal(name, "IRQ_POLL") ? WEFT_GUEST_DISK : WEFT_GUEST_DEVICE;
}

void
weft_guest_handle_completion(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftGuestPass *pass = (WeftGuestPass *)replay;
    guint index = pass->n_completions++ % WEFT_MAX_COMPLETIONS;

    pass->completions[index].time_ns = event->time_ns;
    pass->completions[index].cpu = event->cpu;
}

/* Some drivers complete requests from a timer or a thread. */
static gboolean
follows_completion(const WeftGuestPass *pass, const WeftLink *wake)
{
    for (guint i = 0; wake != NULL && i < MIN(pass->n_completions, WEFT_MAX_COMPLETIONS); i++) {
        if (pass->completions[i].cpu == wake->cpu &&
            weft_range_contains((WeftRange){wake->time_ns - MAX_COMPLETING_NS, wake->time_ns + 1},
                                pass->completions[i].time_ns))
            return TRUE;
    }
    return FALSE;
}

/* A device's vector is chosen as the guest boots, so only what led @thread to raise it tells what it stands for. */
static WeftGuestState
find_device(const WeftGuestPass *pass, WeftThreadNumber thread, gint64 time_ns)
{
    const WeftKernelResults *kernel = &pass->base.kernel;
    gboolean is_vhost = FALSE;

    for (guint hop = 0; hop < MAX_HOPS && thread != WEFT_NOBODY; hop++) {
        const char *name = weft_kernel_results_get_name_at(kernel, thread, time_ns);
        const WeftLink *wake =
            weft_links_find_last(kernel->links, (WeftLinkQuery){WEFT_LINK_TO, thread, WEFT_LINK_WAKE_UP},
                                 (WeftRange){time_ns - MAX_HOP_NS, time_ns + 1});
        guint cause = wake != NULL ? wake->cause & (WEFT_CAUSE_IS_UNCERTAIN - 1) : WEFT_CAUSE_UNKNOWN;
        WeftGuestState told = cause == WEFT_CAUSE_SOFTIRQ
                                  ? read_softirq(weft_strings_get(kernel->strings, wake->detail))
                                  : WEFT_GUEST_DEVICE;

        is_vhost |= g_str_has_prefix(name, VHOST_PREFIX);
        if (cause == WEFT_CAUSE_DISK || g_str_has_prefix(name, "IO "))
            return WEFT_GUEST_DISK;
        if (cause == WEFT_CAUSE_NETWORK || told != WEFT_GUEST_DEVICE)
            return cause == WEFT_CAUSE_NETWORK ? WEFT_GUEST_NETWORK : told;
        if (follows_completion(pass, wake))
            return WEFT_GUEST_DISK;
        if (cause != WEFT_CAUSE_THREAD)
            break;
        thread = wake->from;
        time_ns = wake->time_ns;
    }
    return is_vhost ? WEFT_GUEST_NETWORK : WEFT_GUEST_DEVICE;
}

static WeftGuestInterrupt
make_interrupt(const WeftGuestPass *pass, guint8 vector, gint64 time_ns)
{
    gboolean is_ipi = vector >= FIRST_IPI_VECTOR && vector <= LAST_IPI_VECTOR;

    return (WeftGuestInterrupt){pass->is_timer[vector] ? WEFT_GUEST_TIMER
                                : is_ipi               ? WEFT_GUEST_TASK
                                                       : WEFT_GUEST_DEVICE,
                                vector, time_ns};
}

/* Ticks come whether or not anybody waits for them, so any other interrupt is the likelier cause. */
static void
arrive(WeftGuestCpu *cpu, WeftGuestInterrupt interrupt)
{
    if (interrupt.cause == WEFT_GUEST_DISK || interrupt.cause == WEFT_GUEST_NETWORK)
        cpu->devices[interrupt.vector] = (guint8)interrupt.cause;
    else if (interrupt.cause == WEFT_GUEST_DEVICE && cpu->devices[interrupt.vector] != WEFT_STATE_NONE)
        interrupt.cause = cpu->devices[interrupt.vector];
    if (cpu->arrived.cause == WEFT_STATE_NONE ||
        (cpu->arrived.cause == WEFT_GUEST_TIMER && interrupt.cause != WEFT_GUEST_TIMER))
        cpu->arrived = interrupt;
}

void
weft_guest_handle_ipi(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftGuestThread *thread = (WeftGuestThread *)weft_replay_get_recorder(replay, event);

    if (thread != NULL)
        thread->is_sending = TRUE;
}

/* Before Linux 6.4 a vhost worker is a kernel thread, named after the process that it serves. */
static gint32
find_vm(WeftReplay *replay, WeftReplayThread *thread, const WeftReplayEvent *event)
{
    const char *name = weft_kernel_results_get_name_at(&replay->kernel, thread->number, event->time_ns);
    gint32 pid = weft_replay_find_process(replay, thread, event).pid;
    gint64 served = 0;

    if (pid == thread->tid && g_str_has_prefix(name, VHOST_PREFIX) &&
        g_ascii_string_to_signed(name + strlen(VHOST_PREFIX), 10, 1, G_MAXINT32, &served, NULL))
        return (gint32)served;
    return pid;
}

/* It is recorded by whoever delivers it. */
void
weft_guest_handle_acceptance(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftGuestPass *pass = (WeftGuestPass *)replay;
    WeftGuestThread *thread = (WeftGuestThread *)weft_replay_get_recorder(replay, event);
    gint64 vector = weft_replay_event_get_field(event, 0), target = weft_replay_event_get_field(event, 1);

    if (vector <= 0 || vector >= WEFT_N_VECTORS || event->text_fields != 0)
        return;

    gboolean is_known = thread != NULL && thread->base.number != WEFT_NOBODY;
    gint32 vm = !is_known ? 0 : thread->cpu != NULL ? thread->cpu->vm : find_vm(replay, &thread->base, event);
    WeftGuestCpu *cpu = g_hash_table_lookup(pass->cpus_by_number, weft_guest_cpu_key(vm, target));
    WeftGuestInterrupt interrupt = make_interrupt(pass, (guint8)vector, event->time_ns);

    if (is_known && thread->cpu != NULL && thread->cpu != cpu &&
        (thread->is_sending || interrupt.cause == WEFT_GUEST_TASK)) {
        interrupt.cause = WEFT_GUEST_TASK;
        interrupt.sender = thread->cpu;
        thread->cpu->has_sent = TRUE;
    } else if (is_known && thread->cpu == NULL && interrupt.cause == WEFT_GUEST_DEVICE) {
        interrupt.raiser = thread->base.number;
        interrupt.cause = find_device(pass, interrupt.raiser, event->time_ns);
    }
    if (cpu == NULL) {
        pass->strays[pass->n_strays++ % WEFT_MAX_STRAY_INTERRUPTS] =
            (WeftStrayInterrupt){interrupt, interrupt.sender != NULL ? vm : 0, target};
        return;
    }
    cpu->accepted[vector] = interrupt;
    arrive(cpu, interrupt);
}

static WeftGuestInterrupt *
find_stray(WeftGuestPass *pass, const WeftGuestCpu *cpu, guint8 vector)
{
    for (guint age = 1; age <= MIN(pass->n_strays, WEFT_MAX_STRAY_INTERRUPTS); age++) {
        WeftStrayInterrupt *stray = &pass->strays[(pass->n_strays - age) % WEFT_MAX_STRAY_INTERRUPTS];

        if (stray->interrupt.cause != WEFT_STATE_NONE && stray->interrupt.vector == vector &&
            (stray->vm == 0 || stray->vm == cpu->vm) &&
            (cpu->record.number < 0 || stray->target == cpu->record.number) &&
            (!cpu->has_entered || stray->interrupt.time_ns >= cpu->stretch.start_ns))
            return &stray->interrupt;
    }
    return NULL;
}

void
weft_guest_handle_injection(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftGuestPass *pass = (WeftGuestPass *)replay;
    WeftGuestCpu *cpu = weft_guest_pass_ensure_cpu(pass, event);
    gint64 vector = MAX(weft_replay_event_get_field(event, 0), weft_replay_event_get_field(event, 1));

    if (cpu == NULL || vector <= 0 || vector >= WEFT_N_VECTORS || event->text_fields != 0)
        return;

    WeftGuestInterrupt *known =
        cpu->accepted[vector].cause != WEFT_STATE_NONE ? &cpu->accepted[vector] : find_stray(pass, cpu, (guint8)vector);

    arrive(cpu, known != NULL ? *known : make_interrupt(pass, (guint8)vector, event->time_ns));
    if (known != NULL)
        known->cause = WEFT_STATE_NONE;
}
