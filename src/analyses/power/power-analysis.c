#include "power-analysis.h"

#include "errors.h"
#include "kernel-class.h"
#include "kernel/kernel-analysis.h"
#include "kernel/placement.h"
#include "segments-writer.h"

#include <glib/gi18n.h>

#define RECORDS_MODEL 0
#define DEFAULT_EXPONENT 3
#define MAX_EXPONENT 10

/* Below this, a frequency was probably given in GHz or MHz. */
#define MIN_TOP_KHZ 10000

enum {
    PARAMETER_TOP,
    PARAMETER_EXPONENT,
};

enum {
    FIELD_CPU,
    FIELD_FROM,
    FIELD_TO,
    FIELD_TID,
    N_FIELDS
};

static const WeftParameter parameters[] = {
    [PARAMETER_TOP] = {"top-khz", N_("The frequency of full power; by default the host's highest")},
    [PARAMETER_EXPONENT] = {"power-exponent", N_("How steeply power grows with frequency; by default 3")},
};

static const WeftSchema schema = {0};

/* It reads no events, only what the kernel analysis made of them. */
typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    const WeftResults *kernel;
    WeftPowerModel model;
    GError *trouble; /* with the arguments */
} Pass;

static gboolean
has_meaning(const WeftStore *store, WeftKernelMeaning meaning)
{
    WeftKernelDialect dialect = weft_kernel_dialect_of(store);

    for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
        if (weft_kernel_class_make(weft_store_get_class(store, i), &dialect).meaning == meaning)
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_power_has_frequencies(const WeftKernelResults *kernel)
{
    for (guint i = 0; i < kernel->n_cpus; i++) {
        if (kernel->cpus[i].power[WEFT_POWER_FREQUENCY] != WEFT_ATTRIBUTE_ROOT)
            return TRUE;
    }
    return FALSE;
}

WeftPowerSpell
weft_power_get_thread_spell(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range)
{
    WeftStay stay = weft_kernel_get_stay(kernel, thread, range);

    if (stay.cpu == NULL)
        return (WeftPowerSpell){stay.range, WEFT_POWER_UNSET};

    WeftPowerSpell spell = weft_power_get_spell(kernel, stay.cpu, WEFT_POWER_FREQUENCY, range.start_ns);

    return (WeftPowerSpell){weft_range_intersect(spell.range, stay.range), spell.number};
}

gboolean
weft_power_has_idle_events(const WeftStore *store)
{
    return has_meaning(store, WEFT_KERNEL_IDLE_STATE);
}

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    return has_meaning(store, WEFT_KERNEL_FREQUENCY) ? weft_kernel_analysis.rate(&weft_kernel_analysis, store) : 0;
}

WeftPowerSpell
weft_power_get_spell(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, WeftPowerKind kind, gint64 time_ns)
{
    WeftAttribute attribute = cpu->power[kind];
    WeftRange extent =
        attribute != WEFT_ATTRIBUTE_ROOT ? weft_history_get_extent(kernel->history, attribute) : (WeftRange){0};
    WeftInterval interval;

    if (weft_range_is_empty(extent))
        return (WeftPowerSpell){{G_MININT64, G_MAXINT64}, WEFT_POWER_UNSET};
    if (!weft_history_get_at(kernel->history, attribute, time_ns, &interval))
        return (WeftPowerSpell){time_ns < extent.start_ns ? (WeftRange){G_MININT64, extent.start_ns}
                                                          : (WeftRange){extent.end_ns, G_MAXINT64},
                                WEFT_POWER_UNSET};

    WeftDatum datum = weft_history_get_datum(kernel->history, attribute, interval.value);

    return (WeftPowerSpell){interval.range, datum.kind == WEFT_DATUM_NULL ? WEFT_POWER_UNSET : datum.integer};
}

static gboolean
read_model(const char *const *arguments, WeftPowerModel *model, GError **error)
{
    const char *top = arguments[PARAMETER_TOP], *exponent = arguments[PARAMETER_EXPONENT];
    char *end = NULL;

    if (*top != '\0' && !g_ascii_string_to_signed(top, 10, MIN_TOP_KHZ, G_MAXUINT32, &model->top_khz, NULL)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    _("top-khz cannot be “%s”; give kilohertz, such as 3200000 for 3.2 GHz"), top);
        return FALSE;
    }
    model->exponent = *exponent != '\0' ? g_ascii_strtod(exponent, &end) : DEFAULT_EXPONENT;
    if ((end == NULL || *end == '\0') && model->exponent >= 0 && model->exponent <= MAX_EXPONENT)
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                _("power-exponent cannot be “%s”; give a number from 0 to %d, such as 2.5"), exponent, MAX_EXPONENT);
    return FALSE;
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    static const char *const names[N_FIELDS] = {"cpu", "from_khz", "to_khz", "tid"};
    Pass *self = g_new(Pass, 1);

    *self = (Pass){{setup->analysis}, setup->out, setup->needed};
    read_model(setup->arguments, &self->model, &self->trouble);
    for (guint i = 0; i < N_FIELDS; i++)
        weft_segments_writer_add_field(weft_results_writer_get_segments(setup->out), names[i]);
    return &self->base;
}

static void
pass_free(WeftPass *pass)
{
    g_clear_error(&((Pass *)pass)->trouble);
    g_free(pass);
}

static gboolean
feed(WeftPass *pass, G_GNUC_UNUSED const WeftFedTrace *trace, G_GNUC_UNUSED guint chunk, GError **error)
{
    if (((Pass *)pass)->trouble == NULL)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&((Pass *)pass)->trouble));
    return FALSE;
}

gint64
weft_power_find_top_khz(const WeftKernelResults *kernel, const WeftCpuRecord *cpu)
{
    gint64 top_khz = 0;

    for (WeftPowerSpell spell = {{.end_ns = G_MININT64}}; spell.range.end_ns < G_MAXINT64;) {
        spell = weft_power_get_spell(kernel, cpu, WEFT_POWER_FREQUENCY, spell.range.end_ns);
        top_khz = MAX(top_khz, spell.number);
    }
    return top_khz;
}

/* The first thread's turn of a CPU that left idle in @slow and has been busy from then to its end. */
static gboolean
find_wake(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, WeftRange slow, WeftInterval *first)
{
    WeftInterval before;

    *first = (WeftInterval){{slow.end_ns, slow.end_ns}};
    while (first->range.start_ns >= slow.start_ns &&
           weft_history_get_at(kernel->history, cpu->occupant, first->range.start_ns - 1, &before)) {
        if (weft_state_of(before.value) != WEFT_OCCUPANT_THREAD)
            return weft_state_of(before.value) == WEFT_OCCUPANT_IDLE && !weft_range_is_empty(first->range);
        *first = before;
    }
    return FALSE;
}

/* Throughout @slow the frequency was known, and below the @top_khz that it reached at the end. */
static void
add_ramp_up(Pass *self, const WeftKernelResults *kernel, const WeftCpuRecord *cpu, WeftRange slow, gint64 top_khz)
{
    WeftSegmentsWriter *segments = weft_results_writer_get_segments(self->out);
    WeftInterval first;
    char name[32];

    if (weft_range_is_empty(slow) || !find_wake(kernel, cpu, slow, &first))
        return;

    const gint64 fields[N_FIELDS] = {
        [FIELD_CPU] = cpu->number,
        [FIELD_FROM] = weft_power_get_spell(kernel, cpu, WEFT_POWER_FREQUENCY, first.range.start_ns).number,
        [FIELD_TO] = top_khz,
        [FIELD_TID] = kernel->threads[weft_detail_of(first.value)].tid,
    };

    g_snprintf(name, sizeof name, "CPU %u", cpu->number);
    weft_segments_writer_add(segments, (WeftRange){first.range.start_ns, slow.end_ns},
                             weft_string_pool_add(weft_results_writer_get_strings(self->out), name, strlen(name)));
    for (guint i = 0; i < N_FIELDS; i++)
        weft_segments_writer_set(segments, i, weft_datum_long(fields[i]));
}

static void
add_ramp_ups(Pass *self, const WeftKernelResults *kernel, const WeftCpuRecord *cpu, gint64 top_khz)
{
    gint64 slow_since_ns = G_MAXINT64;

    for (WeftPowerSpell spell = {{.end_ns = G_MININT64}}; spell.range.end_ns < G_MAXINT64;) {
        spell = weft_power_get_spell(kernel, cpu, WEFT_POWER_FREQUENCY, spell.range.end_ns);
        if (spell.number >= top_khz)
            add_ramp_up(self, kernel, cpu, (WeftRange){slow_since_ns, spell.range.start_ns}, spell.number);
        if (spell.number >= top_khz || spell.number == WEFT_POWER_UNSET)
            slow_since_ns = spell.range.end_ns;
    }
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;
    WeftKernelResults kernel = self->kernel != NULL ? weft_kernel_results_of(self->kernel) : (WeftKernelResults){0};
    gint64 given_khz = self->model.top_khz;

    for (guint i = 0; i < kernel.n_cpus; i++) {
        gint64 top_khz = given_khz > 0 ? given_khz : weft_power_find_top_khz(&kernel, &kernel.cpus[i]);

        add_ramp_ups(self, &kernel, &kernel.cpus[i], top_khz);
        self->model.top_khz = MAX(self->model.top_khz, top_khz);
    }
    weft_results_writer_set_records(self->out, RECORDS_MODEL, (const guint8 *)&self->model, sizeof self->model);
}

gboolean
weft_power_find_model(const WeftExperiment *experiment, guint host, WeftPowerModel *model)
{
    const WeftResults *results = weft_experiment_get_results(experiment, &weft_power_analysis, host);
    gsize size = 0;
    const guint8 *record = results != NULL ? weft_results_get_records(results, RECORDS_MODEL, &size) : NULL;

    if (record == NULL || size != sizeof *model)
        return FALSE;
    memcpy(model, record, size);
    return TRUE;
}

const WeftAnalysis weft_power_analysis = {
    .id = "cpu-power",
    .version = 1,
    .needs = &weft_kernel_analysis,
    .schema = &schema,
    .parameters = parameters,
    .n_parameters = G_N_ELEMENTS(parameters),
    .missing = N_("It needs changes of frequency, and switches of threads."),
    .events = {.kernel = "power_cpu_frequency"},
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .feed = feed,
    .finish = finish,
};

const WeftOutput weft_ramp_up_output = {
    .id = "ramp-up",
    .title = N_("Ramp-up"),
    .description = N_("Each climb of a CPU from idle to its top frequency"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_power_analysis),
};
