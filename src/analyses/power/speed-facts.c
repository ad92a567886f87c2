#include "speed-facts.h"

#include "kernel/placement.h"
#include "power-analysis.h"
#include "units.h"

#include <glib/gi18n.h>

#define MAX_SPELLS 4096

static gint64
measure_running(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    weft_history_sum(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE, range, totals_ns);
    return weft_sum_states(totals_ns, WEFT_STATES_ON_CPU);
}

static char *
describe_mean(double khz_ns, gint64 known_ns, gint64 running_ns)
{
    if (known_ns == 0)
        return g_strdup(_("Unknown"));

    g_autofree char *mean = weft_format_quantity(khz_ns / (double)known_ns, "kHz");
    g_autofree char *share = weft_format_share((double)known_ns / (double)running_ns);

    return known_ns < running_ns ? g_strdup_printf(_("%s, in the %s that is known"), mean, share)
                                 : g_steal_pointer(&mean);
}

void
weft_speed_facts_add_frequency(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range)
{
    gint64 running_ns = weft_power_has_frequencies(kernel) ? measure_running(kernel, thread, range) : 0, known_ns = 0;
    double khz_ns = 0;

    for (guint i = 0; i < MAX_SPELLS && running_ns > 0 && !weft_range_is_empty(range); i++) {
        WeftPowerSpell spell = weft_power_get_thread_spell(kernel, thread, range);
        gint64 part_ns = spell.number != WEFT_POWER_UNSET ? measure_running(kernel, thread, spell.range) : 0;

        known_ns += part_ns;
        khz_ns += (double)spell.number * (double)part_ns;
        range.start_ns = spell.range.end_ns;
    }
    if (running_ns > 0 && weft_range_is_empty(range))
        weft_facts_add(facts, (WeftFact){_("Mean frequency"), describe_mean(khz_ns, known_ns, running_ns)});
}

void
weft_speed_facts_add_idle_state(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    WeftRange instant = {time_ns, time_ns + 1};
    const WeftCpuRecord *cpu = weft_kernel_get_stay(kernel, thread, instant).cpu;

    if (cpu == NULL || measure_running(kernel, thread, instant) == 0)
        return;

    gint64 awake_ns = weft_power_get_spell(kernel, cpu, WEFT_POWER_IDLE_STATE, time_ns).range.start_ns;
    WeftPowerSpell idle = weft_power_get_spell(kernel, cpu, WEFT_POWER_IDLE_STATE, MAX(awake_ns, G_MININT64 + 1) - 1);

    if (idle.number == WEFT_POWER_UNSET)
        return;

    g_autofree char *length = weft_format_duration(weft_range_length(idle.range));
    g_autofree char *since = weft_format_duration(time_ns - awake_ns);

    weft_facts_add(facts, (WeftFact){_("Last idle"), g_strdup_printf(_("state %d for %s, until %s before"),
                                                                     (int)idle.number, length, since)});
}
