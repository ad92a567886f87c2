#include "kernel-facts.h"

#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

#define FIRST_NORMAL_PRIORITY 100
#define NICE_ZERO_PRIORITY 120

static void
add_text(GArray *facts, const char *title, char *text)
{
    weft_facts_add(facts, (WeftFact){title, text});
}

static void
add_thread(GArray *facts, const WeftKernelResults *kernel, const char *title, WeftThreadNumber thread, gint64 time_ns)
{
    weft_facts_add(facts, (WeftFact){title, weft_kernel_results_describe_thread(kernel, thread, time_ns),
                                     weft_thread_id_make(kernel, thread), time_ns});
}

void
weft_kernel_facts_add_activity(GArray *facts, const WeftKernelResults *kernel, guint64 value)
{
    if (weft_state_of(value) == WEFT_STATE_LOST && weft_detail_of(value) != 0) {
        value = weft_detail_of(value);
        add_text(facts, _("Perhaps"),
                 g_strdup(_(weft_kernel_types[WEFT_TYPE_THREAD_STATE].states[weft_state_of(value)].label)));
    }
    if (weft_detail_of(value) == 0)
        return;

    gboolean is_interrupt = weft_state_of(value) == WEFT_STATE_IRQ || weft_state_of(value) == WEFT_STATE_SOFTIRQ;

    add_text(facts, is_interrupt ? _("Handler") : _("In call"),
             weft_text_dup_printable(weft_strings_get(kernel->strings, weft_detail_of(value))));
}

static char *
describe_priority(int priority)
{
    if (priority < 0)
        return g_strdup_printf(_("%d (deadline)"), priority);
    if (priority < FIRST_NORMAL_PRIORITY)
        return g_strdup_printf(_("%d (real-time %d)"), priority, FIRST_NORMAL_PRIORITY - 1 - priority);
    return g_strdup_printf(_("%d (nice %d)"), priority, priority - NICE_ZERO_PRIORITY);
}

static gboolean
get_integer(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftThreadAttribute attribute, gint64 time_ns,
            int *value)
{
    WeftInterval interval;

    if (!weft_history_get_at(kernel->history, kernel->threads[thread].folder + attribute, time_ns, &interval))
        return FALSE;
    *value = (int)interval.value;
    return TRUE;
}

void
weft_kernel_facts_add_identity(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    WeftThreadNumber leader = kernel->threads[thread].leader;
    int priority = 0;

    add_text(facts, _("Thread"), weft_kernel_results_describe_thread(kernel, thread, time_ns));
    if (leader != WEFT_NOBODY)
        add_text(facts, _("Process"), weft_kernel_results_describe_thread(kernel, leader, time_ns));
    if (get_integer(kernel, thread, WEFT_THREAD_PRIORITY, time_ns, &priority))
        add_text(facts, _("Priority"), describe_priority(priority));
}

static char *
describe_waker(const WeftKernelResults *kernel, const WeftLink *link)
{
    g_autofree char *name = weft_text_dup_printable(weft_strings_get(kernel->strings, link->detail));

    switch (link->cause & ~WEFT_CAUSE_IS_UNCERTAIN) {
    case WEFT_CAUSE_THREAD:
        return weft_kernel_results_describe_thread(kernel, link->from, link->time_ns);
    case WEFT_CAUSE_IRQ:
        return g_strdup_printf(_("IRQ %s on CPU %u"), name, link->cpu);
    case WEFT_CAUSE_SOFTIRQ:
        return g_strdup_printf(_("softirq %s on CPU %u"), name, link->cpu);
    case WEFT_CAUSE_TIMER:
        return g_strdup_printf(_("a timer on CPU %u"), link->cpu);
    case WEFT_CAUSE_NETWORK:
        return g_strdup_printf(_("a packet on CPU %u"), link->cpu);
    case WEFT_CAUSE_DISK:
        return g_strdup_printf(_("a disk, through %s on CPU %u"), name, link->cpu);
    case WEFT_CAUSE_UNRECORDED_HANDLER:
        return g_strdup_printf(_("an interrupt on CPU %u"), link->cpu);
    case WEFT_CAUSE_IDLE:
        return g_strdup_printf(_("an interrupt on idle CPU %u"), link->cpu);
    default:
        return g_strdup_printf(_("something on CPU %u"), link->cpu);
    }
}

static void
add_waker(GArray *facts, const WeftKernelResults *kernel, const char *title, const WeftLink *link)
{
    g_autofree char *waker = describe_waker(kernel, link);
    char *text = (link->cause & WEFT_CAUSE_IS_UNCERTAIN) != 0 ? g_strdup_printf(_("%s (uncertain)"), waker)
                                                              : g_steal_pointer(&waker);

    weft_facts_add(facts, (WeftFact){title, text, weft_thread_id_make(kernel, link->from), link->time_ns});
}

static const WeftLink *
find_link(const WeftKernelResults *kernel, WeftLinkEnd end, WeftThreadNumber thread, guint kind, gint64 first_ns,
          gint64 last_ns)
{
    return weft_links_find_last(kernel->links, (WeftLinkQuery){end, thread, kind}, (WeftRange){first_ns, last_ns + 1});
}

static gboolean
is_on_cpu_at(const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    WeftInterval interval;

    return weft_history_get_at(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE, time_ns,
                               &interval) &&
           (WEFT_STATES_ON_CPU >> weft_state_of(interval.value) & 1) != 0;
}

static void
add_wait(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange wait)
{
    /* A thread that was woken before it could sleep waits from when it left its CPU. */
    gint64 first_ns = is_on_cpu_at(kernel, thread, wait.start_ns - 1) ? G_MININT64 : wait.start_ns;
    const WeftLink *wake = find_link(kernel, WEFT_LINK_TO, thread, WEFT_LINK_WAKE_UP, first_ns, wait.start_ns);
    const WeftLink *fork = find_link(kernel, WEFT_LINK_TO, thread, WEFT_LINK_FORK, wait.start_ns, wait.start_ns);

    if (fork != NULL)
        add_thread(facts, kernel, _("Started by"), fork->from, fork->time_ns);
    if (fork != NULL || wake == NULL)
        return;
    add_waker(facts, kernel, _("Woken by"), wake);
    if (is_on_cpu_at(kernel, thread, wait.end_ns))
        add_text(facts, _("Wake-up latency"), weft_format_duration(weft_range_length(wait)));
}

static void
add_last_cause(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    const WeftLink *link = find_link(kernel, WEFT_LINK_TO, thread, WEFT_LINK_WAKE_UP, G_MININT64, time_ns);

    if (link != NULL)
        add_waker(facts, kernel, _("Last woken by"), link);
    else if ((link = find_link(kernel, WEFT_LINK_TO, thread, WEFT_LINK_FORK, G_MININT64, time_ns)) != NULL)
        add_thread(facts, kernel, _("Started by"), link->from, link->time_ns);
}

void
weft_kernel_facts_add_scheduling(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                 WeftInterval interval)
{
    guint state = weft_state_of(interval.value);
    WeftRange range = interval.range;
    const WeftLink *link = NULL;
    int cpu = 0;

    if ((WEFT_STATES_UNCERTAIN >> state & 1) != 0)
        return;
    if (get_integer(kernel, thread, WEFT_THREAD_CPU, range.end_ns - 1, &cpu))
        add_text(facts, state > WEFT_THREAD_WAITING ? _("Last CPU") : _("CPU"), g_strdup_printf("%d", cpu));
    if (state == WEFT_THREAD_WAITING) {
        add_wait(facts, kernel, thread, range);
    } else if (state == WEFT_THREAD_PREEMPTED) {
        if ((link = find_link(kernel, WEFT_LINK_FROM, thread, WEFT_LINK_HAND_OVER, range.start_ns, range.start_ns)))
            add_thread(facts, kernel, _("Preempted by"), link->to, link->time_ns);
    } else if (state > WEFT_THREAD_WAITING) {
        if ((link = find_link(kernel, WEFT_LINK_TO, thread, WEFT_LINK_WAKE_UP, range.end_ns, range.end_ns)))
            add_waker(facts, kernel, _("Woken by"), link);
    } else {
        add_last_cause(facts, kernel, thread, range.start_ns);
    }
}
