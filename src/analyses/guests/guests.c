#include "guests.h"

#include "order.h"

static void
read_host(WeftGuests *self, guint index)
{
    const WeftResults *results = weft_experiment_get_results(self->experiment, &weft_guest_analysis, index);
    const WeftResults *kernel = weft_experiment_get_results(self->experiment, &weft_kernel_analysis, index);
    WeftGuestHost *host = &self->hosts[index];
    gsize size = 0;

    if (results == NULL || kernel == NULL)
        return;
    *host = (WeftGuestHost){weft_kernel_results_of(kernel), results, weft_results_get_history(results)};
    host->kernel.host = index;
    host->vcpus = (const WeftGuestVcpuRecord *)weft_results_get_records(results, WEFT_GUEST_RECORDS_VCPUS, &size);
    host->n_vcpus = (guint)(size / sizeof *host->vcpus);

    const WeftGuestProcessRecord *records =
        (const WeftGuestProcessRecord *)weft_results_get_records(results, WEFT_GUEST_RECORDS_PROCESSES, &size);

    host->n_processes = (guint)(size / sizeof *records);
    host->processes = g_new(WeftGuestProcess, host->n_processes);
    for (guint i = 0; i < host->n_processes; i++) {
        const WeftVcpu *vcpu = weft_machines_find_thread(self->machines, index, host->vcpus[records[i].vcpu].thread);
        gint64 totals_ns[WEFT_MAX_STATES];

        weft_history_sum(host->history, records[i].state, weft_history_get_extent(host->history, records[i].state),
                         totals_ns);
        host->processes[i] = (WeftGuestProcess){host,
                                                &records[i],
                                                vcpu != NULL ? vcpu->vm : NULL,
                                                weft_strings_get(weft_results_get_strings(results), records[i].name),
                                                (guint64)index << 32 | (i + 1),
                                                totals_ns[WEFT_GUEST_RUNNING] + totals_ns[WEFT_GUEST_MIXED]};
    }
}

static int
compare_running(gconstpointer a, gconstpointer b)
{
    const WeftGuestProcess *first = *(const WeftGuestProcess *const *)a, *second = *(const WeftGuestProcess *const *)b;

    return WEFT_COMPARE(second->running_ns, first->running_ns);
}

WeftGuests *
weft_guests_new(WeftExperiment *experiment)
{
    WeftGuests *self = g_new(WeftGuests, 1);
    guint n_hosts = weft_experiment_get_n_hosts(experiment);

    *self = (WeftGuests){weft_experiment_ref(experiment), weft_machines_new(experiment), g_new0(WeftGuestHost, n_hosts),
                         n_hosts, g_ptr_array_new()};
    for (guint i = 0; i < n_hosts; i++)
        read_host(self, i);
    for (guint i = 0; i < weft_machines_get_count(self->machines); i++) {
        const WeftMachine *vm = weft_machines_get(self->machines, i);
        const WeftGuestHost *host = vm->n_vcpus > 0 ? &self->hosts[vm->vcpus->host] : NULL;
        GPtrArray *own = g_ptr_array_new();

        for (guint j = 0; host != NULL && j < host->n_processes; j++) {
            if (host->processes[j].vm == vm)
                g_ptr_array_add(own, &host->processes[j]);
        }
        g_ptr_array_sort(own, compare_running);
        g_ptr_array_extend_and_steal(self->processes, own);
    }
    return self;
}

void
weft_guests_free(WeftGuests *self)
{
    for (guint i = 0; i < self->n_hosts; i++)
        g_free(self->hosts[i].processes);
    g_free(self->hosts);
    g_ptr_array_unref(self->processes);
    weft_machines_free(self->machines);
    weft_experiment_unref(self->experiment);
    g_free(self);
}

/* While a trace loads, a process may be known before its machine is. */
const WeftGuestProcess *
weft_guest_host_get_process(const WeftGuestHost *self, guint64 number)
{
    if (number == 0 || number > self->n_processes || self->processes[number - 1].vm == NULL)
        return NULL;
    return &self->processes[number - 1];
}

const WeftGuestProcess *
weft_guests_find_holder(const WeftGuests *self, WeftThreadId thread, gint64 time_ns)
{
    const WeftGuestHost *host = &self->hosts[thread >> 32];
    WeftInterval interval;

    for (guint i = 0; i < host->n_vcpus; i++) {
        WeftAttribute holder = host->vcpus[i].holder;

        if (host->vcpus[i].thread == weft_thread_id_get_number(thread) &&
            weft_history_get_at(host->history, holder,
                                MIN(time_ns, weft_history_get_extent(host->history, holder).end_ns - 1), &interval))
            return weft_guest_host_get_process(host, interval.value);
    }
    return NULL;
}

const WeftGuestProcess *
weft_guest_step_get_other(const WeftGuestStep *self)
{
    if ((WEFT_GUEST_STATES_FOR_PROCESS >> self->value.state & 1) == 0)
        return NULL;
    return weft_guest_host_get_process(self->process->host, self->value.source);
}

WeftThreadNumber
weft_guest_step_get_thread(const WeftGuestStep *self)
{
    const WeftGuestHost *host = self->process->host;
    gint64 middle_ns = self->range.start_ns + weft_range_length(self->range) / 2, cpu = -1;

    if (self->value.state >= WEFT_GUEST_TIMER)
        return self->value.source;
    if ((self->value.state != WEFT_GUEST_PREEMPTED && self->value.state != WEFT_GUEST_WAITING) ||
        !weft_kernel_results_get_near(&host->kernel, host->vcpus[self->value.source].thread, WEFT_THREAD_CPU, middle_ns,
                                      &cpu) ||
        cpu < 0)
        return WEFT_NOBODY;
    return weft_kernel_results_get_occupant(&host->kernel, (guint)cpu, middle_ns);
}

char *
weft_guest_step_describe_other(const WeftGuestStep *self)
{
    const WeftGuestProcess *other = weft_guest_step_get_other(self);
    WeftThreadNumber thread = weft_guest_step_get_thread(self);

    if (thread != WEFT_NOBODY)
        return weft_kernel_results_describe_thread(&self->process->host->kernel, thread, self->range.end_ns - 1);
    return other != NULL ? g_strdup(other->name) : NULL;
}
