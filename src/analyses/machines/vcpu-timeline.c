/* A heading for each VM, and under it a row for each of its vCPUs. */
#include "kernel/kernel-results.h"
#include "machine-outputs.h"
#include "row-key.h"
#include "text.h"

#include <glib/gi18n.h>

typedef struct {
    WeftTimeline base;
    WeftExperiment *experiment;
    WeftMachines *machines;
    GArray *kernels;
    GPtrArray *vcpus; /* by row; NULL for a heading */
} VcpuTimeline;

static const WeftVcpu *
get_vcpu(const VcpuTimeline *self, const WeftRow *row)
{
    for (guint i = 0; i < self->vcpus->len; i++) {
        if (self->vcpus->pdata[i] != NULL && weft_vcpu_get_row_key(self->vcpus->pdata[i]) == row->key)
            return self->vcpus->pdata[i];
    }
    g_assert_not_reached();
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    const VcpuTimeline *self = (const VcpuTimeline *)timeline;
    guint state = weft_state_of(interval.value);

    if (state != WEFT_VCPU_HYPERVISOR && state != WEFT_VCPU_BLOCKED)
        return (WeftCaption){""};
    return (WeftCaption){weft_vcpu_get_exit_reason(get_vcpu(self, row), interval.value)};
}

static void
add_thread(GArray *facts, const char *title, const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    if (thread != WEFT_NOBODY)
        weft_facts_add(facts, (WeftFact){title, weft_kernel_results_describe_thread(kernel, thread, time_ns),
                                         weft_thread_id_make(kernel, thread), time_ns});
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const VcpuTimeline *self = (const VcpuTimeline *)timeline;
    const WeftVcpu *vcpu = get_vcpu(self, row);
    const WeftKernelResults *host = weft_kernel_results_find(self->kernels, vcpu->host);
    const WeftKernelResults *guest =
        vcpu->vm->is_synchronized ? weft_kernel_results_find(self->kernels, vcpu->vm->host) : NULL;
    gint64 middle_ns = interval.range.start_ns + weft_range_length(interval.range) / 2, cpu;
    guint state = weft_state_of(interval.value);

    if (weft_detail_of(interval.value) != 0)
        weft_facts_add(facts, (WeftFact){_("Exit reason"),
                                         weft_text_dup_printable(weft_vcpu_get_exit_reason(vcpu, interval.value))});
    if (guest != NULL)
        add_thread(facts, _("In the guest"), guest, weft_kernel_results_get_occupant(guest, vcpu->number, middle_ns),
                   middle_ns);
    if (host == NULL || vcpu->thread == WEFT_NOBODY)
        return;
    add_thread(facts, _("On the host"), host, vcpu->thread, middle_ns);
    if (!weft_kernel_results_get_near(host, vcpu->thread, WEFT_THREAD_CPU, middle_ns, &cpu) || cpu < 0)
        return;
    weft_facts_add(facts, (WeftFact){_("Host’s CPU"), g_strdup_printf("%" G_GINT64_FORMAT, cpu)});
    if ((WEFT_VCPU_STATES_RUNNABLE >> state & 1) != 0)
        add_thread(facts, _("Taken by"), host, weft_kernel_results_get_occupant(host, (guint)cpu, middle_ns),
                   middle_ns);
}

static void
clear(WeftTimeline *timeline)
{
    VcpuTimeline *self = (VcpuTimeline *)timeline;

    g_ptr_array_unref(self->vcpus);
    g_array_unref(self->kernels);
    weft_machines_free(self->machines);
    weft_experiment_unref(self->experiment);
}

static guint
count_hypervisors(const VcpuTimeline *self)
{
    return weft_analysis_count_results(&weft_vcpu_analysis, self->experiment);
}

static void
add_vm(VcpuTimeline *self, const WeftMachine *vm)
{
    /* The name of one without a trace is long, and only its end tells it from the next. */
    gboolean shows_place = *vm->parent->name != '\0' && (vm->host != WEFT_NOT_TRACED || count_hypervisors(self) > 1);
    g_autofree char *place = shows_place ? g_strdup_printf(_("on %s"), vm->parent->name) : g_strdup("");
    guint64 key = weft_row_key_mix((const guint64[]){weft_vcpu_get_row_key(vm->vcpus)}, 1);
    guint heading = weft_timeline_add_row(
        &self->base, (WeftRow){key, vm->name, place, .parent = WEFT_NO_ROW, .host = vm->parent->host});

    g_ptr_array_add(self->vcpus, NULL);
    for (const WeftVcpu *vcpu = vm->vcpus; vcpu < vm->vcpus + vm->n_vcpus; vcpu++) {
        g_autofree char *name = g_strdup_printf(_("vCPU %u"), vcpu->number);
        g_autofree char *tid = g_strdup_printf("%d", vcpu->tid);

        weft_timeline_add_row(&self->base,
                              (WeftRow){weft_vcpu_get_row_key(vcpu), name, tid, .parent = heading, .host = vcpu->host,
                                        .history = vcpu->history, .attribute = vcpu->state});
        g_ptr_array_add(self->vcpus, (gpointer)vcpu);
    }
}

static WeftTimeline *
build_timeline(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {clear, add_facts, get_caption};
    static const WeftAttributeType *const legend[] = {&weft_vcpu_state_type, NULL};
    VcpuTimeline *self = (VcpuTimeline *)weft_timeline_new(&class, sizeof *self);

    self->base.legend = legend;
    self->experiment = weft_experiment_ref(experiment);
    self->machines = weft_machines_new(experiment);
    self->kernels = weft_kernel_results_list(experiment);
    self->vcpus = g_ptr_array_new();
    for (guint i = 0; i < weft_machines_get_count(self->machines); i++) {
        if (weft_machines_get(self->machines, i)->n_vcpus > 0)
            add_vm(self, weft_machines_get(self->machines, i));
    }
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}

const WeftOutput weft_vcpu_timeline_output = {
    .id = "virtual-cpus",
    .title = N_("Virtual CPUs"),
    .description = N_("Each virtual CPU in its guest, in the hypervisor, preempted or idle"),
    .kind = WEFT_OUTPUT_TIMELINE,
    .analyses = WEFT_ANALYSES(&weft_vcpu_analysis),
    .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES),
    .build_timeline = build_timeline,
};
