/* How long each CPU stayed at each frequency, and in each idle state. */
#include "power-analysis.h"

#include "kernel/kernel-analysis.h"
#include "order.h"

#include <glib/gi18n.h>

static const WeftTableColumn frequency_columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"cpu", N_("CPU"), WEFT_COLUMN_ID},
    {"frequency_khz", N_("Frequency (kHz)"), WEFT_COLUMN_COUNT},
    {"busy_ns", N_("Busy"), WEFT_COLUMN_DURATION},
    {"idle_ns", N_("Idle"), WEFT_COLUMN_DURATION},
    {"unknown_ns", N_("Unknown"), WEFT_COLUMN_DURATION},
};

static const WeftTableColumn idle_columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"cpu", N_("CPU"), WEFT_COLUMN_ID},
    {"state", N_("Idle State"), WEFT_COLUMN_ID},
    {"entries", N_("Entries"), WEFT_COLUMN_COUNT},
    {"residency_ns", N_("Residency"), WEFT_COLUMN_DURATION},
    {"share", N_("Share"), WEFT_COLUMN_SHARE},
    {"longest_ns", N_("Longest"), WEFT_COLUMN_DURATION},
    {"unknown_ns", N_("Unknown"), WEFT_COLUMN_DURATION},
};

/* The spells of one CPU with one number, cut to a range. */
typedef struct {
    gint64 number; /* first, as its key in a table */
    gint64 n_entries;
    gint64 total_ns;
    gint64 busy_ns;
    gint64 idle_ns;
    gint64 longest_ns;
} Residency;

typedef struct {
    const char *host;
    const WeftKernelResults *kernel;
    const WeftCpuRecord *cpu;
    WeftRange range;
} Subject;

static void
add_spell(Residency *self, const Subject *subject, WeftRange spell)
{
    WeftRange part = weft_range_intersect(spell, subject->range);
    gint64 occupants_ns[WEFT_MAX_STATES];

    weft_history_sum(subject->kernel->history, subject->cpu->occupant, part, occupants_ns);
    self->n_entries += spell.start_ns >= subject->range.start_ns;
    self->total_ns += weft_range_length(part);
    self->busy_ns += occupants_ns[WEFT_OCCUPANT_THREAD];
    self->idle_ns += occupants_ns[WEFT_OCCUPANT_IDLE];
    self->longest_ns = MAX(self->longest_ns, weft_range_length(part));
}

static int
compare_numbers(gconstpointer a, gconstpointer b)
{
    gint64 left = (*(const Residency *const *)a)->number, right = (*(const Residency *const *)b)->number;

    return WEFT_COMPARE(left, right);
}

/* Of Residency, by number. */
static GPtrArray *
measure(const Subject *subject, WeftPowerKind kind)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_number = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (gint64 time_ns = subject->range.start_ns; time_ns < subject->range.end_ns;) {
        WeftPowerSpell spell = weft_power_get_spell(subject->kernel, subject->cpu, kind, time_ns);

        time_ns = spell.range.end_ns;
        if (kind == WEFT_POWER_IDLE_STATE && spell.number == WEFT_POWER_UNSET)
            continue;

        Residency *residency = g_hash_table_lookup(by_number, &spell.number);

        if (residency == NULL) {
            residency = g_memdup2(&(Residency){spell.number}, sizeof *residency);
            g_hash_table_add(by_number, residency);
            g_ptr_array_add(all, residency);
        }
        add_spell(residency, subject, spell.range);
    }
    g_ptr_array_sort(all, compare_numbers);
    return all;
}

static void
add_frequency(WeftTable *table, const Subject *subject, const Residency *residency)
{
    WeftTableCell cells[] = {
        weft_table_text(subject->host),
        weft_table_integer(subject->cpu->number),
        residency->number != WEFT_POWER_UNSET ? weft_table_integer(residency->number) : weft_table_null(),
        weft_table_integer(residency->busy_ns),
        weft_table_integer(residency->idle_ns),
        weft_table_integer(residency->total_ns - residency->busy_ns - residency->idle_ns),
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(cells) == G_N_ELEMENTS(frequency_columns));
    weft_table_append(table, cells);
}

/* Where events were lost, the CPU may have left the state. */
static void
add_idle_state(WeftTable *table, const Subject *subject, const Residency *residency)
{
    gint64 known_ns = residency->busy_ns + residency->idle_ns;
    WeftTableCell cells[] = {
        weft_table_text(subject->host),
        weft_table_integer(subject->cpu->number),
        weft_table_integer(residency->number),
        weft_table_integer(residency->n_entries),
        weft_table_integer(known_ns),
        weft_table_real((double)known_ns / (double)weft_range_length(subject->range)),
        weft_table_integer(residency->longest_ns),
        weft_table_integer(residency->total_ns - known_ns),
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(cells) == G_N_ELEMENTS(idle_columns));
    weft_table_append(table, cells);
}

static WeftTable *
fill(WeftTable *table, const WeftExperiment *experiment, WeftRange range, WeftPowerKind kind)
{
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    WeftRange traced = weft_experiment_get_range(experiment);

    /* States end at the last event. */
    range = weft_range_intersect(range, (WeftRange){traced.start_ns, traced.end_ns - 1});
    for (guint host = 0; host < hosts->len; host++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, host);
        const char *name = weft_experiment_get_host(experiment, kernel->host)->name;

        for (guint cpu = 0; cpu < kernel->n_cpus; cpu++) {
            Subject subject = {*name != '\0' ? name : NULL, kernel, &kernel->cpus[cpu], range};
            g_autoptr(GPtrArray) residencies = measure(&subject, kind);

            for (guint i = 0; i < residencies->len; i++)
                (kind == WEFT_POWER_FREQUENCY ? add_frequency : add_idle_state)(table, &subject, residencies->pdata[i]);
        }
    }
    return table;
}

static WeftTable *
build_frequencies(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return fill(weft_table_new(frequency_columns, G_N_ELEMENTS(frequency_columns)), experiment, range,
                WEFT_POWER_FREQUENCY);
}

static WeftTable *
build_idle_states(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return fill(weft_table_new(idle_columns, G_N_ELEMENTS(idle_columns)), experiment, range, WEFT_POWER_IDLE_STATE);
}

const WeftOutput weft_cpu_frequency_output = {
    .id = "cpu-frequency",
    .title = N_("Frequencies"),
    .description = N_("Each CPU's busy and idle time at each frequency"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_power_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_frequencies,
};

const WeftOutput weft_idle_states_output = {
    .id = "idle-states",
    .title = N_("Idle States"),
    .description = N_("Each CPU's time in each idle state"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .has_events = weft_power_has_idle_events,
    .missing = N_("It needs the CPUs' idle states."),
    .events = {.kernel = "power_cpu_idle"},
    .build_table = build_idle_states,
};
