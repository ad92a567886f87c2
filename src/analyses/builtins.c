#include "builtins.h"

#include "behaviour/behaviour-outputs.h"
#include "cluster/cluster-outputs.h"
#include "containers/container-outputs.h"
#include "counters/counter-analysis.h"
#include "critical-path/path-outputs.h"
#include "disks/disk-analysis.h"
#include "disks/disk-outputs.h"
#include "events/event-counts.h"
#include "explorer/state-explorer.h"
#include "faults/faults.h"
#include "files/files.h"
#include "findings/findings.h"
#include "fused/fused-outputs.h"
#include "guests/guest-outputs.h"
#include "heap/heap-analysis.h"
#include "jvm/jvm-analysis.h"
#include "kernel/kernel-analysis.h"
#include "latency/latency.h"
#include "machines/machine-outputs.h"
#include "mpi/mpi-analysis.h"
#include "network/clock-outputs.h"
#include "network/network-outputs.h"
#include "network/packets.h"
#include "power/power-analysis.h"
#include "requests/request-outputs.h"
#include "samples/sample-analysis.h"
#include "segments/segment-outputs.h"
#include "sites/site-analysis.h"
#include "sql/sql-timeline.h"
#include "stacks/call-outputs.h"
#include "stacks/stack-analysis.h"
#include "tasks/task-outputs.h"
#include "waits/lock-waits.h"
#include "waits/wait-outputs.h"
#include "what-if/what-if.h"

#include <glib/gi18n.h>

/* clang-format off */
static const WeftAnalysis *const analyses[] = {
    &weft_kernel_analysis,
    &weft_power_analysis,
    &weft_mpi_analysis,
    &weft_jvm_analysis,
    &weft_stack_analysis,
    &weft_heap_analysis,
    &weft_site_analysis,
    &weft_span_analysis,
    &weft_lock_wait_analysis,
    &weft_packet_analysis,
    &weft_clock_analysis,
    &weft_vcpu_analysis,
    &weft_syscall_analysis,
    &weft_sched_latency_analysis,
    &weft_irq_analysis,
    &weft_softirq_analysis,
    &weft_timer_latency_analysis,
    &weft_sleep_analysis,
    &weft_disk_analysis,
    &weft_file_operation_analysis,
    &weft_file_session_analysis,
    &weft_page_fault_analysis,
    &weft_page_allocation_analysis,
    &weft_sample_analysis,
    &weft_counter_analysis,
};

static const WeftOutput *const outputs[] = {
    &weft_fused_output,
    &weft_resources_output,
    &weft_vcpu_timeline_output,
    &weft_control_flow_output,
    &weft_spans_output,
    &weft_critical_path_output,
    &weft_lock_timeline_output,
    &weft_cpu_usage_output,
    &weft_findings_output,
    &weft_processes_output,
    &weft_threads_output,
    &weft_cpus_output,
    &weft_containers_view_output,
    &weft_container_usage_output,
    &weft_containers_table_output,
    &weft_event_counts_output,
    &weft_cpu_frequency_output,
    &weft_cycles_output,
    &weft_idle_states_output,
    &weft_mpi_imbalance_output,
    &weft_mpi_ranks_output,
    &weft_jvm_output,
    &weft_jvm_heap_output,
    &weft_jvm_pauses_output,
    &weft_jvm_utilization_output,
    &weft_call_stack_output,
    &weft_functions_output,
    &weft_heap_use_output,
    &weft_heap_leaks_output,
    &weft_call_sites_output,
    &weft_waits_output,
    &weft_lock_table_output,
    &weft_machines_output,
    &weft_vcpu_table_output,
    &weft_vm_exits_output,
    &weft_vm_preemption_output,
    &weft_fused_table_output,
    &weft_clock_sync_output,
};

static const WeftOutput *const segment_families[] = {
    &weft_requests_output,
    &weft_span_table_output,
    &weft_lock_waits_output,
    &weft_syscalls_output,
    &weft_sched_latency_output,
    &weft_irqs_output,
    &weft_softirqs_output,
    &weft_timer_latency_output,
    &weft_sleeps_output,
    &weft_ramp_up_output,
};
/* clang-format on */

WeftCatalog *
weft_builtins_new_catalog(void)
{
    WeftCatalog *catalog = weft_catalog_new();

    for (gsize i = 0; i < G_N_ELEMENTS(analyses); i++)
        weft_catalog_add_analysis(catalog, analyses[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(outputs); i++)
        weft_catalog_add_output(catalog, outputs[i]);
    weft_network_outputs_add(catalog);
    weft_path_tables_add(catalog);
    weft_call_outputs_add(catalog);
    weft_catalog_add_output(catalog, &weft_sampled_functions_output);
    weft_catalog_add_output(catalog, &weft_counters_chart_output);
    weft_catalog_add_output(catalog, &weft_counters_table_output);
    for (gsize i = 0; i < G_N_ELEMENTS(segment_families); i++)
        weft_segment_outputs_add(catalog, segment_families[i]);
    weft_task_outputs_add(catalog);
    weft_cluster_outputs_add(catalog);
    weft_disk_outputs_add(catalog);
    weft_file_outputs_add(catalog);
    weft_fault_outputs_add(catalog);
    weft_guest_outputs_add(catalog);
    weft_behaviour_outputs_add(catalog);
    weft_what_if_outputs_add(catalog);
    weft_catalog_add_output(catalog, &weft_sql_timeline_output);
    weft_state_explorer_add(catalog, &weft_kernel_analysis, _("Kernel"));
    return catalog;
}
