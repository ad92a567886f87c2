/* Each thread's running time, weighed by the frequencies that it ran at. */
#include "power-analysis.h"

#include "kernel/kernel-analysis.h"
#include "kernel/kernel-timeline.h"
#include "units.h"

#include <glib/gi18n.h>
#include <math.h>

#define CYCLES_COLUMN 4

/* A kilohertz for a nanosecond is a millionth of a cycle. */
#define PARTS_PER_CYCLE 1000000

static const WeftTableColumn columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"tid", N_("TID"), WEFT_COLUMN_ID},
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    {"running_ns", N_("Running"), WEFT_COLUMN_DURATION},
    [CYCLES_COLUMN] = {"cycles", N_("Cycles"), WEFT_COLUMN_COUNT},
    {"relative_energy", N_("Energy (s at Full Power)"), WEFT_COLUMN_REAL},
    {"mean_khz", N_("Mean (kHz)"), WEFT_COLUMN_COUNT},
    {"equivalent_ns", N_("At Top Frequency"), WEFT_COLUMN_DURATION},
    {"unknown_frequency_ns", N_("Frequency Unknown"), WEFT_COLUMN_DURATION},
};

typedef struct {
    gint64 known_ns;
    gint64 unknown_ns;
    guint64 cycles;
    guint64 parts; /* of a cycle, beyond those */
    double full_power_ns;
} Work;

/* The product of kilohertz and nanoseconds outgrows 64 bits within an hour, so it is taken in two parts. */
static void
add_work(Work *self, gint64 duration_ns, gint64 khz, double power)
{
    if (khz == WEFT_POWER_UNSET) {
        self->unknown_ns += duration_ns;
        return;
    }
    self->known_ns += duration_ns;
    self->parts += (guint64)khz * (guint64)(duration_ns % PARTS_PER_CYCLE);
    self->cycles += (guint64)khz * (guint64)(duration_ns / PARTS_PER_CYCLE) + self->parts / PARTS_PER_CYCLE;
    self->parts %= PARTS_PER_CYCLE;
    self->full_power_ns += (double)duration_ns * power;
}

/* @works has an element a thread. */
static void
add_cpu(Work *works, const WeftKernelResults *kernel, const WeftCpuRecord *cpu, WeftPowerModel model, WeftRange range)
{
    WeftPowerSpell spell = {{.end_ns = G_MININT64}};
    double power = 0;
    WeftIntervalIter iter;
    WeftInterval turn;

    weft_interval_iter_init(&iter, kernel->history, cpu->occupant, range);
    while (weft_interval_iter_next(&iter, &turn)) {
        if (weft_state_of(turn.value) != WEFT_OCCUPANT_THREAD)
            continue;
        for (WeftRange rest = weft_range_intersect(turn.range, range); !weft_range_is_empty(rest);
             rest.start_ns = spell.range.end_ns) {
            if (spell.range.end_ns <= rest.start_ns) {
                spell = weft_power_get_spell(kernel, cpu, WEFT_POWER_FREQUENCY, rest.start_ns);
                power = spell.number > 0 ? pow((double)spell.number / (double)model.top_khz, model.exponent) : 0;
            }
            add_work(&works[weft_detail_of(turn.value)], weft_range_length(weft_range_intersect(rest, spell.range)),
                     spell.number, power);
        }
    }
}

/* Of a thread that only ran at unknown frequencies, these are absent and not 0. */
static void
weigh(const Work *work, WeftPowerModel model, WeftTableCell cells[4])
{
    double parts = (double)work->cycles * PARTS_PER_CYCLE + (double)work->parts;

    if (work->known_ns == 0) {
        cells[0] = cells[1] = cells[2] = cells[3] = weft_table_null();
        return;
    }
    cells[0] = weft_table_integer((gint64)work->cycles + (work->parts >= PARTS_PER_CYCLE / 2));
    cells[1] = weft_table_real(work->full_power_ns / WEFT_NS_PER_S);
    cells[2] = weft_table_integer(llround(parts / (double)work->known_ns));
    cells[3] = weft_table_integer(llround(parts / (double)model.top_khz));
}

static void
add_host(WeftTable *table, const char *host, const WeftKernelResults *kernel, WeftPowerModel model, WeftRange range)
{
    g_autofree Work *works = g_new0(Work, kernel->end_thread);

    for (guint cpu = 0; cpu < kernel->n_cpus; cpu++)
        add_cpu(works, kernel, &kernel->cpus[cpu], model, range);
    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
        const Work *work = &works[thread];

        if (work->known_ns + work->unknown_ns == 0)
            continue;

        const char *name = weft_kernel_results_get_name_at(kernel, thread, range.end_ns - 1);
        WeftAttribute state = kernel->threads[thread].folder + WEFT_THREAD_STATE;
        WeftTableCell cells[G_N_ELEMENTS(columns)] = {
            weft_table_text_if_any(host),
            weft_table_integer(kernel->threads[thread].tid),
            weft_table_text_if_any(name),
            weft_table_integer(work->known_ns + work->unknown_ns),
            [G_N_ELEMENTS(columns) - 1] = weft_table_integer(work->unknown_ns),
        };

        weigh(work, model, cells + CYCLES_COLUMN);
        weft_table_append(table, cells);
        weft_table_set_lead(table, (WeftLead){WEFT_LEAD_ROW, weft_kernel_row_make(kernel, state, WEFT_NO_ROW).key});
    }
}

static WeftTable *
build_cycles(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);

    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);
        WeftPowerModel model;

        if (weft_power_find_model(experiment, kernel->host, &model))
            add_host(table, weft_experiment_get_host(experiment, kernel->host)->name, kernel, model, range);
    }
    weft_table_sort(table, CYCLES_COLUMN, TRUE);
    return table;
}

const WeftOutput weft_cycles_output = {
    .id = "cycles",
    .title = N_("Cycles"),
    .description = N_("Each thread's cycles, and its energy if power goes as frequency cubed"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_power_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_cycles,
};
