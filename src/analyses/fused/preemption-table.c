#include "fused-outputs.h"
#include "thieves.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"tid", N_("TID"), WEFT_COLUMN_ID},
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    {"by_host", N_("Taken on"), WEFT_COLUMN_TEXT},
    {"by_tid", N_("CPU held by"), WEFT_COLUMN_ID},
    {"by_name", N_("Its name"), WEFT_COLUMN_TEXT},
    {"stolen_ns", N_("Stolen"), WEFT_COLUMN_DURATION},
    {"hidden_ns", N_("Seemed to run"), WEFT_COLUMN_DURATION},
    {"max_ns", N_("Longest"), WEFT_COLUMN_DURATION},
};

#define STOLEN_COLUMN 6

static void
add_thread(WeftTable *table, const WeftLayers *layers, const WeftKernelResults *kernel, WeftThreadNumber thread,
           WeftRange range)
{
    g_autoptr(GArray) thieves = weft_thieves_list(layers, kernel, thread, range);

    for (guint i = 0; i < thieves->len; i++) {
        const WeftThief *thief = &g_array_index(thieves, WeftThief, i);
        const WeftRunner *by = &thief->runner;
        g_autofree char *by_name = weft_runner_dup_name(by, G_MAXINT64);
        const WeftTableCell cells[] = {
            weft_table_text(weft_experiment_get_host(layers->experiment, kernel->host)->name),
            weft_table_integer(kernel->threads[thread].tid),
            weft_table_text(weft_strings_get(kernel->strings, kernel->threads[thread].name)),
            weft_table_text(weft_experiment_get_host(layers->experiment, by->kernel->host)->name),
            {.is_null = by_name == NULL,
             .integer = by->thread != WEFT_NOBODY ? by->kernel->threads[by->thread].tid : 0},
            weft_table_text(by_name),
            weft_table_integer(thief->total_ns),
            weft_table_integer(thief->hidden_ns),
            weft_table_integer(weft_range_length(thief->longest)),
        };
        guint64 row_key = (guint64)kernel->host << 32 | (kernel->threads[thread].folder + WEFT_THREAD_STATE);

        weft_table_append(table, cells);
        weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, row_key, thief->longest});
    }
}

/* A vCPU stands in for the threads of a guest that has no trace. */
static gboolean
is_victim(const WeftLayers *layers, const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    const WeftVcpu *vcpu = weft_machines_find_thread(layers->machines, kernel->host, thread);

    return weft_layers_is_guest(layers, kernel->host) ||
           (vcpu != NULL && weft_kernel_results_find(layers->hosts, vcpu->vm->host) == NULL);
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftLayers) layers = weft_layers_new(experiment);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint i = 0; i < layers->hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(layers->hosts, WeftKernelResults, i);

        for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
            if (is_victim(layers, kernel, thread) && !g_cancellable_is_cancelled(output->cancellable))
                add_thread(table, layers, kernel, thread, range);
        }
    }
    weft_table_sort(table, STOLEN_COLUMN, TRUE);
    return table;
}

const WeftOutput weft_vm_preemption_output = {
    .id = "vm-preemption",
    .title = N_("VM Preemption"),
    .description = N_("Who took the CPU of each guest thread: in its guest, on the host or in another guest"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_vcpu_analysis),
    .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES),
    .build_table = build_table,
    .add_warnings = weft_layers_add_warnings,
};
