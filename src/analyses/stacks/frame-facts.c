#include "frame-facts.h"

#include "call-scope.h"
#include "slice-facts.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

#define STATES_OF_SYSTEM                                                                                               \
    (WEFT_STATES_RUNNABLE | WEFT_STATES_BLOCKED |                                                                      \
     (WEFT_STATES_ON_CPU & ~(1u << WEFT_STATE_USER | 1u << WEFT_STATE_RUNNING)))

/* Past this many stretches between callees, the system's part of them is not told apart. */
#define MAX_STRETCHES 2000

typedef struct {
    const WeftHistory *history; /* NULL if there is none */
    WeftAttribute attribute;
} Track;

static gint64
sum_states(Track track, WeftRange range, guint states)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    if (track.history == NULL)
        return 0;
    weft_history_sum(track.history, track.attribute, range, totals_ns);
    return weft_sum_states(totals_ns, states);
}

/* The system's time in @range outside @callees, or -1 if that would take too long. */
static gint64
sum_own_system_time(Track kernel, Track callees, WeftRange range)
{
    gint64 sum_ns = sum_states(kernel, range, STATES_OF_SYSTEM);
    guint n_intervals = 0;
    WeftIntervalIter iter;

    if (sum_ns == 0 || callees.history == NULL)
        return sum_ns;
    weft_interval_iter_init(&iter, callees.history, callees.attribute, range);
    for (WeftInterval callee; weft_interval_iter_next(&iter, &callee);) {
        if (++n_intervals > 2 * MAX_STRETCHES)
            return -1;
        if (weft_state_of(callee.value) == WEFT_STATE_FRAME)
            sum_ns -= sum_states(kernel, weft_range_intersect(callee.range, range), STATES_OF_SYSTEM);
    }
    return sum_ns;
}

static void
add_time(GArray *facts, const char *title, gint64 time_ns, WeftRange whole)
{
    g_autofree char *duration = weft_format_duration(time_ns);
    g_autofree char *share = weft_format_share((double)time_ns / (double)MAX(weft_range_length(whole), 1));

    weft_facts_add(facts, (WeftFact){title, time_ns > 0 ? g_strdup_printf("%s (%s)", duration, share)
                                                        : g_steal_pointer(&duration)});
}

/* As in the table of functions, a frame's own time is either self or system time. */
static void
add_times(GArray *facts, Track kernel, Track callees, WeftRange range)
{
    gint64 own_ns = weft_range_length(range) - sum_states(callees, range, 1u << WEFT_STATE_FRAME);
    gint64 system_ns = sum_own_system_time(kernel, callees, range);
    gint64 cpu_ns = sum_states(kernel, range, WEFT_STATES_ON_CPU);
    gint64 runnable_ns = sum_states(kernel, range, WEFT_STATES_RUNNABLE);
    gint64 blocked_ns = sum_states(kernel, range, WEFT_STATES_BLOCKED);
    gint64 unknown_ns = weft_range_length(range) - cpu_ns - runnable_ns - blocked_ns;

    add_time(facts, system_ns >= 0 ? _("Self") : _("Self and system"), own_ns - MAX(system_ns, 0), range);
    if (kernel.history == NULL)
        return;
    if (system_ns > 0)
        add_time(facts, _("System"), system_ns, range);
    add_time(facts, _("On CPU"), cpu_ns, range);
    add_time(facts, _("Blocked"), blocked_ns, range);
    if (runnable_ns > 0)
        add_time(facts, _("Waiting for a CPU"), runnable_ns, range);
    if (unknown_ns > 0)
        add_time(facts, _("State unknown"), unknown_ns, range);
}

static void
add_source(GArray *facts, const WeftFunction *function)
{
    if (*function->file == '\0')
        return;

    g_autofree char *source = weft_function_dup_place(function);

    weft_facts_add(facts, (WeftFact){_("Source"), weft_text_dup_printable(source)});
}

static void
add_binary(GArray *facts, const WeftStackSet *set, const WeftFunction *function)
{
    if (*function->library != '\0')
        weft_facts_add(facts, (WeftFact){_("Binary"), weft_text_dup_printable(function->library)});
    for (guint i = 0; i < set->problems->len; i++) {
        const WeftModuleProblem *problem = set->problems->pdata[i];

        if (g_strcmp0(problem->path, function->nameless_in) == 0)
            weft_facts_add(facts, (WeftFact){_("Symbols"), weft_text_dup_printable(problem->message)});
    }
}

static void
add_doubts(GArray *facts, guint flags)
{
    if ((flags & WEFT_FRAME_CONTINUED) != 0)
        weft_facts_add(facts, (WeftFact){_("Entry"), g_strdup(_("earlier, under a caller that has ended"))});
    else if ((flags & WEFT_FRAME_NO_ENTRY) != 0)
        weft_facts_add(facts, (WeftFact){_("Entry"), g_strdup(_("not recorded"))});
    if ((flags & WEFT_FRAME_NO_EXIT) != 0)
        weft_facts_add(facts, (WeftFact){_("Exit"), g_strdup(_("not seen; the frame is cut short"))});
}

void
weft_frame_facts_add(GArray *facts, const WeftStackSet *set, const WeftStackPart *part,
                     const WeftStackThreadRecord *thread, guint level, WeftInterval frame)
{
    const WeftFunction *function = part->functions[weft_frame_get_function(frame.value)];
    WeftAttribute state = weft_stack_part_get_kernel_state(part, thread);
    Track kernel = {state != WEFT_ATTRIBUTE_ROOT ? part->kernel->history : NULL, state};
    Track callees = {0};
    gint64 cycles = weft_stack_results_count_cycles(&part->stacks, thread, frame.range);

    if (level + 1 < thread->n_levels)
        callees = (Track){part->stacks.history, part->stacks.levels[thread->first_level + level + 1]};
    if (weft_state_of(frame.value) == WEFT_STATE_LEAF)
        weft_facts_add(facts, (WeftFact){_("In call"), weft_text_dup_printable(function->name)});
    add_source(facts, function);
    if ((thread->roles & WEFT_STACK_OF_INSTANTS) == 0)
        add_times(facts, kernel, callees, frame.range);
    if (cycles >= 0)
        weft_facts_add(facts, (WeftFact){_("Cycles"), weft_format_count((guint64)cycles)});
    weft_slice_facts_add(facts, set, part, thread, frame);
    add_doubts(facts, weft_frame_get_flags(frame.value));
    add_binary(facts, set, function);
}
