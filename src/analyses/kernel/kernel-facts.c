#include "kernel-facts.h"

#include "kernel-names.h"
#include "placement.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

#define MAX_RIVALS 6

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
    g_autofree char *meaning = weft_priority_describe(priority);

    return g_strdup_printf("%d (%s)", priority, meaning);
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

static void
add_container(GArray *facts, const WeftContainers *containers, WeftMemberRecord member)
{
    guint32 inode = containers->records[member.container].inode;

    add_text(facts, _("Container"), weft_text_dup_printable(weft_containers_get_name(containers, member.container)));
    if (member.vtid != WEFT_UNKNOWN_ID)
        add_text(facts, _("TID inside"), g_strdup_printf("%d", member.vtid));
    if (member.vpid != WEFT_UNKNOWN_ID && member.vpid != member.vtid)
        add_text(facts, _("PID inside"), g_strdup_printf("%d", member.vpid));
    if (inode != 0)
        add_text(facts, _("PID namespace"), g_strdup_printf("%u", inode));
}

void
weft_kernel_facts_add_identity(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    WeftThreadNumber leader = kernel->threads[thread].leader;
    WeftMemberRecord member = weft_containers_get_member(&kernel->containers, thread);
    int priority = 0;

    add_text(facts, _("Thread"), weft_kernel_results_describe_thread(kernel, thread, time_ns));
    if (leader != WEFT_NOBODY)
        add_text(facts, _("Process"), weft_kernel_results_describe_thread(kernel, leader, time_ns));
    if (member.container != WEFT_NO_CONTAINER)
        add_container(facts, &kernel->containers, member);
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
        return g_strdup_printf(_("a disk, through %s on CPU %u"), *name != '\0' ? name : _("a timer"), link->cpu);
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
           weft_state_is_among(interval.value, WEFT_STATES_ON_CPU);
}

const WeftLink *
weft_kernel_find_wait_cause(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftInterval wait)
{
    gint64 start_ns = wait.range.start_ns;

    if (weft_state_of(wait.value) == WEFT_THREAD_PREEMPTED)
        return find_link(kernel, WEFT_LINK_FROM, thread, WEFT_LINK_HAND_OVER, start_ns, start_ns);

    /* A thread that was woken before it could sleep waits from when it left its CPU. */
    gint64 first_ns = is_on_cpu_at(kernel, thread, start_ns - 1) ? G_MININT64 : start_ns;
    const WeftLink *fork = find_link(kernel, WEFT_LINK_TO, thread, WEFT_LINK_FORK, start_ns, start_ns);

    return fork != NULL ? fork : find_link(kernel, WEFT_LINK_TO, thread, WEFT_LINK_WAKE_UP, first_ns, start_ns);
}

static char *
describe_rival(const WeftKernelResults *kernel, const WeftRival *rival)
{
    int priority = 0;

    if (rival->kind == WEFT_RIVAL_THREAD) {
        g_autofree char *name = weft_kernel_results_describe_thread(kernel, rival->which, rival->first_ns);

        return get_integer(kernel, rival->which, WEFT_THREAD_PRIORITY, rival->first_ns, &priority)
                   ? g_strdup_printf(_("%s, prio %d"), name, priority)
                   : g_steal_pointer(&name);
    }
    if (rival->kind == WEFT_RIVAL_IRQ || rival->kind == WEFT_RIVAL_SOFTIRQ) {
        g_autofree char *name = weft_text_dup_printable(weft_strings_get(kernel->strings, rival->which));

        return g_strdup_printf("%s %s", rival->kind == WEFT_RIVAL_IRQ ? _("IRQ") : _("softirq"), name);
    }
    return g_strdup(rival->kind == WEFT_RIVAL_IDLE      ? _("Idle")
                    : rival->kind == WEFT_RIVAL_UNKNOWN ? _("Unknown")
                                                        : _("Others"));
}

/* The first fact that leads somewhere is taken for the cause of a state, so these lead only where one came before. */
static void
add_rivals(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange wait, gboolean may_lead)
{
    g_autoptr(GArray) rivals = weft_kernel_dup_rivals(kernel, thread, wait);
    gint64 rest_ns = weft_range_length(wait);

    for (guint i = 0; i < MIN(rivals->len, MAX_RIVALS); i++) {
        WeftRival rival = i + 1 == MAX_RIVALS && rivals->len > MAX_RIVALS
                              ? (WeftRival){WEFT_RIVAL_REST, .total_ns = rest_ns}
                              : g_array_index(rivals, WeftRival, i);
        g_autofree char *duration = weft_format_duration(rival.total_ns);
        g_autofree char *name = describe_rival(kernel, &rival);
        WeftFact fact = {i == 0 ? _("Meanwhile") : "", g_strconcat(duration, "  ", name, NULL)};

        if (may_lead && rival.kind == WEFT_RIVAL_THREAD) {
            fact.thread = weft_thread_id_make(kernel, rival.which);
            fact.time_ns = rival.first_ns;
        }
        weft_facts_add(facts, fact);
        rest_ns -= rival.total_ns;
    }
}

static void
add_wait(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread, WeftInterval wait)
{
    const WeftLink *cause = weft_kernel_find_wait_cause(kernel, thread, wait);

    if (cause != NULL && cause->kind == WEFT_LINK_HAND_OVER) {
        add_thread(facts, kernel, _("Preempted by"), cause->to, cause->time_ns);
    } else if (cause != NULL && cause->kind == WEFT_LINK_FORK) {
        add_thread(facts, kernel, _("Started by"), cause->from, cause->time_ns);
    } else if (cause != NULL) {
        add_waker(facts, kernel, _("Woken by"), cause);
        if (is_on_cpu_at(kernel, thread, wait.range.end_ns))
            add_text(facts, _("Wake-up latency"), weft_format_duration(weft_range_length(wait.range)));
    }
    add_rivals(facts, kernel, thread, wait.range, cause != NULL);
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

    if (weft_state_is_among(state, WEFT_STATES_UNCERTAIN))
        return;
    if (get_integer(kernel, thread, WEFT_THREAD_CPU, range.end_ns - 1, &cpu))
        add_text(facts, state > WEFT_THREAD_WAITING ? _("Last CPU") : _("CPU"), g_strdup_printf("%d", cpu));
    if (weft_state_is_among(state, WEFT_STATES_RUNNABLE)) {
        add_wait(facts, kernel, thread, interval);
    } else if (state > WEFT_THREAD_WAITING) {
        if ((link = find_link(kernel, WEFT_LINK_TO, thread, WEFT_LINK_WAKE_UP, range.end_ns, range.end_ns)))
            add_waker(facts, kernel, _("Woken by"), link);
    } else {
        add_last_cause(facts, kernel, thread, range.start_ns);
    }
}

void
weft_kernel_facts_add_placement(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                WeftRange range)
{
    WeftMissedTurns turns = weft_kernel_find_missed_turns(kernel, thread, range);
    g_autofree char *missed = weft_format_duration(turns.missed_ns);
    g_autofree char *held_back = weft_format_duration(turns.held_back_ns);

    add_text(facts, _("Migrations"), weft_format_count(weft_kernel_count_migrations(kernel, thread, range)));
    if (turns.held_back_ns > 0)
        add_text(facts, _("Held back"), g_strdup_printf(_("%s from its own idle CPU"), held_back));
    if (turns.cpu != NULL)
        add_text(facts, _("Could have run"), g_strdup_printf(_("%s on idle CPU %u"), missed, turns.cpu->number));
}
