#include "fused-timeline.h"

#include "fused-outputs.h"
#include "history-writer.h"
#include "kernel/kernel-facts.h"
#include "order.h"
#include "scratch-results.h"
#include "text.h"

#include <glib/gi18n.h>

#define TURNS_BETWEEN_FLUSHES 65536

/* The detail of a state counts its tenant from 1. */
static const WeftAttributeType type = {WEFT_VALUE_STATE, WEFT_SUMMARY_HOLDER, weft_fused_states, WEFT_N_FUSED_STATES};
static const WeftSchema schema = {&type, 1};

static gboolean
write_cpu(WeftFusedTimeline *self, WeftResultsWriter *out, const WeftKernelResults *kernel, const WeftCpuRecord *cpu,
          GCancellable *cancellable, GError **error)
{
    WeftHistoryWriter *history = weft_results_writer_get_history(out);
    WeftAttribute attribute = weft_history_writer_add(history, WEFT_ATTRIBUTE_ROOT, "tenant", 0);
    WeftRange left = weft_history_get_extent(kernel->history, cpu->occupant);

    for (guint n_turns = 1; !weft_range_is_empty(left); n_turns++) {
        gint64 start_ns = left.start_ns;
        guint index = weft_tenants_take_turn(self->tenants, kernel, cpu->number, &left);
        guint state = weft_tenants_get(self->tenants, index)->state;

        weft_history_writer_set(history, attribute, start_ns,
                                weft_state_value(state, state > WEFT_RUNNER_IDLE ? index + 1 : 0));
        if (n_turns % TURNS_BETWEEN_FLUSHES == 0 &&
            (g_cancellable_set_error_if_cancelled(cancellable, error) || !weft_results_writer_flush(out, error)))
            return FALSE;
    }
    weft_history_writer_close(history, attribute, left.end_ns);
    return TRUE;
}

/* Of const WeftKernelResults. */
static GPtrArray *
list_physical_hosts(const WeftLayers *layers)
{
    GPtrArray *hosts = g_ptr_array_new();

    for (guint i = 0; i < layers->hosts->len; i++) {
        WeftKernelResults *kernel = &g_array_index(layers->hosts, WeftKernelResults, i);

        if (!weft_layers_is_guest(layers, kernel->host))
            g_ptr_array_add(hosts, kernel);
    }
    return hosts;
}

static WeftResults *
write_hosts(WeftFusedTimeline *self, const GPtrArray *hosts, GCancellable *cancellable, GError **error)
{
    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("the fused view"), &schema, error);

    for (guint i = 0; i < hosts->len && scratch != NULL; i++) {
        const WeftKernelResults *kernel = hosts->pdata[i];

        for (guint k = 0; k < kernel->n_cpus; k++) {
            if (!write_cpu(self, scratch->out, kernel, &kernel->cpus[k], cancellable, error))
                return NULL;
        }
    }
    return scratch != NULL ? weft_results_writer_finish(scratch->out, error) : NULL;
}

static guint
add_row(WeftFusedTimeline *self, WeftRow row, guint cpu)
{
    g_array_append_val(self->cpus, cpu);
    return weft_timeline_add_row(&self->base, row);
}

/* In the order in which their attributes were written. */
static void
add_rows(WeftFusedTimeline *self, const GPtrArray *hosts)
{
    WeftAttribute attribute = WEFT_ATTRIBUTE_ROOT;

    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = hosts->pdata[i];
        WeftRow row = {.key = (guint64)kernel->host << 32,
                       .name = weft_experiment_get_host(self->experiment, kernel->host)->name,
                       .parent = WEFT_NO_ROW,
                       .host = kernel->host};

        if (hosts->len > 1)
            row.parent = add_row(self, row, 0);
        row.history = weft_results_get_history(self->results);
        for (const WeftCpuRecord *cpu = kernel->cpus; cpu < kernel->cpus + kernel->n_cpus; cpu++) {
            g_autofree char *name = g_strdup_printf(_("CPU %u"), cpu->number);

            row.key = (guint64)kernel->host << 32 | cpu->occupant;
            row.name = name;
            row.attribute = ++attribute;
            add_row(self, row, cpu->number);
        }
    }
}

/* From the inside out, so that what is cut off matters least. */
static const char *
make_text(WeftFusedTimeline *self, const WeftTenant *tenant)
{
    WeftContainers containers = tenant->runner.kernel->containers;
    g_autoptr(GString) text = g_string_new(tenant->comm);

    if (tenant->state > WEFT_RUNNER_THREAD) {
        g_string_printf(text, _("vCPU %u"), tenant->vcpu != NULL ? tenant->vcpu->number : tenant->runner.cpu);
        g_string_append_printf(text, " · %s", (tenant->vcpu != NULL ? tenant->vcpu->vm : tenant->machine)->name);
    } else {
        if (tenant->container != WEFT_NO_CONTAINER)
            g_string_append_printf(text, " · %s", weft_containers_get_name(&containers, tenant->container));
        if (self->tenants->layers->has_vms && *tenant->machine->name != '\0')
            g_string_append_printf(text, " · %s", tenant->machine->name);
    }
    return g_string_chunk_insert_const(self->base.texts, text->str);
}

static int
compare_totals(gconstpointer one, gconstpointer other)
{
    gint64 a = (*(WeftTenant *const *)one)->total_ns;
    gint64 b = (*(WeftTenant *const *)other)->total_ns;

    return WEFT_COMPARE(b, a);
}

/* Processes get their colours by rank, so that the busiest never share one. */
static void
make_captions(WeftFusedTimeline *self)
{
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    g_autoptr(GHashTable) colours = g_hash_table_new(NULL, NULL);

    g_ptr_array_extend(ranked, self->tenants->list, NULL, NULL);
    g_ptr_array_sort(ranked, compare_totals);
    for (guint i = 0; i < ranked->len; i++) {
        const WeftTenant *tenant = ranked->pdata[i];
        gpointer process = GSIZE_TO_POINTER(weft_tenant_get_process(tenant));

        if (tenant->state == WEFT_RUNNER_THREAD && !g_hash_table_contains(colours, process))
            g_hash_table_insert(colours, process, GUINT_TO_POINTER(g_hash_table_size(colours)));
    }
    for (guint i = 0; i < self->tenants->list->len; i++) {
        const WeftTenant *tenant = weft_tenants_get(self->tenants, i);
        WeftCaption caption = {
            make_text(self, tenant),
            GPOINTER_TO_UINT(g_hash_table_lookup(colours, GSIZE_TO_POINTER(weft_tenant_get_process(tenant)))),
            weft_runner_get_thread(&tenant->runner),
        };

        g_array_append_val(self->captions, caption);
    }
}

static WeftCaption
get_caption(const WeftTimeline *timeline, G_GNUC_UNUSED const WeftRow *row, WeftInterval interval)
{
    guint64 place = weft_detail_of(interval.value);

    return place != 0 ? g_array_index(((const WeftFusedTimeline *)timeline)->captions, WeftCaption, place - 1)
                      : (WeftCaption){""};
}

static void
add_vcpu_facts(const WeftTenant *tenant, gint64 time_ns, GArray *facts)
{
    WeftInterval state;

    weft_facts_add(facts, (WeftFact){_("vCPU"), weft_text_dup_printable(tenant->vcpu->name),
                                     (WeftThreadId)tenant->vcpu->host << 32 | tenant->vcpu->thread, time_ns});
    if (tenant->state == WEFT_RUNNER_HYPERVISOR &&
        weft_vcpu_get_state(tenant->vcpu, time_ns, &state) == WEFT_VCPU_HYPERVISOR &&
        *weft_vcpu_get_exit_reason(tenant->vcpu, state.value) != '\0')
        weft_facts_add(facts, (WeftFact){_("Exit reason"), weft_text_dup_printable(
                                                               weft_vcpu_get_exit_reason(tenant->vcpu, state.value))});
}

static void
add_facts(const WeftTimeline *timeline, G_GNUC_UNUSED const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const WeftFusedTimeline *self = (const WeftFusedTimeline *)timeline;
    const WeftTenant *tenant = weft_fused_timeline_get_tenant(self, interval.value);
    gint64 last_ns = interval.range.end_ns - 1;

    if (tenant == NULL)
        return;
    if (*tenant->machine->name != '\0')
        weft_facts_add(facts, (WeftFact){_("Machine"), weft_text_dup_printable(tenant->machine->name)});
    if (tenant->vcpu != NULL)
        add_vcpu_facts(tenant, last_ns, facts);
    if (tenant->runner.thread != WEFT_NOBODY)
        weft_kernel_facts_add_identity(facts, tenant->runner.kernel, tenant->runner.thread, last_ns);
}

static void
clear(WeftTimeline *timeline)
{
    WeftFusedTimeline *self = (WeftFusedTimeline *)timeline;

    g_array_unref(self->hierarchy);
    g_array_unref(self->cpus);
    g_array_unref(self->captions);
    g_clear_pointer(&self->results, weft_results_unref);
    weft_tenants_free(self->tenants);
    weft_experiment_unref(self->experiment);
}

static const WeftTimelineClass class = {clear, add_facts, get_caption};

const WeftFusedTimeline *
weft_timeline_as_fused(const WeftTimeline *timeline)
{
    return timeline != NULL && timeline->class == &class ? (const WeftFusedTimeline *)timeline : NULL;
}

static WeftTimeline *
build_timeline(const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftAttributeType *const legend[] = {&type, NULL};
    WeftFusedTimeline *self = (WeftFusedTimeline *)weft_timeline_new(&class, sizeof *self);
    g_autoptr(GError) error = NULL;

    self->experiment = weft_experiment_ref(experiment);
    self->tenants = weft_tenants_new(experiment);
    self->captions = g_array_new(FALSE, FALSE, sizeof(WeftCaption));
    self->cpus = g_array_new(FALSE, FALSE, sizeof(guint));

    g_autoptr(GPtrArray) hosts = list_physical_hosts(self->tenants->layers);

    self->results = write_hosts(self, hosts, output->cancellable, &error);
    if (self->results != NULL)
        add_rows(self, hosts);
    else if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        g_warning("%s", error->message);
    make_captions(self);
    self->hierarchy = weft_hierarchy_new(self->tenants);
    self->base.legend = legend;
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}

const WeftOutput weft_fused_output = {
    .id = WEFT_FUSED_ID,
    .title = N_("Physical CPUs"),
    .description = N_("The thread that really had each physical CPU, through virtual machines and containers"),
    .kind = WEFT_OUTPUT_TIMELINE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES),
    .build_timeline = build_timeline,
    .add_warnings = weft_layers_add_warnings,
};
