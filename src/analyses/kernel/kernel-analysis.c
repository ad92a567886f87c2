#include "kernel-analysis.h"

#include "kernel-class.h"
#include "kernel-pass.h"
#include "kernel-results.h"
#include "task-state.h"
#include "units.h"

#include <glib/gi18n.h>

static const char *const encoding_choices[] = {"auto", WEFT_ENCODING_NAMES, NULL};

static const WeftParameter parameters[] = {
    {"prev-state", N_("How sched_switch numbers the state of the thread that leaves"), encoding_choices},
};

/* The events that the analysis would use, provided that switches are among them. */
static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    WeftKernelDialect dialect = weft_kernel_dialect_of(store);
    guint n_classes = weft_store_get_n_classes(store);
    g_autofree guint64 *counts = g_new0(guint64, n_classes);
    gboolean has_switches = FALSE;
    guint64 n_useful = 0;

    weft_store_count_classes(store, weft_store_get_range(store), counts);
    for (guint i = 0; i < n_classes; i++) {
        WeftKernelMeaning meaning = weft_kernel_class_make(weft_store_get_class(store, i), &dialect).meaning;

        has_switches |= (meaning == WEFT_KERNEL_SWITCH || meaning == WEFT_KERNEL_CUT) && counts[i] > 0;
        n_useful += meaning != WEFT_KERNEL_OTHER ? counts[i] : 0;
    }
    return has_switches ? n_useful : 0;
}

static void
warn_of_repairs(const WeftKernelReport *report, GPtrArray *warnings)
{
    static const char *const descriptions[WEFT_N_REPAIRS] = {
        [WEFT_REPAIR_WRONG_THREAD] = N_("a CPU ran another thread than its last switch said"),
        [WEFT_REPAIR_TWO_CPUS] = N_("a thread came on a CPU while it was on another"),
        [WEFT_REPAIR_OPEN_CALL] = N_("a system call had no exit"),
        [WEFT_REPAIR_OPEN_INTERRUPT] = N_("an interrupt lacked its entry or its exit"),
    };
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 0; i < WEFT_N_REPAIRS; i++) {
        g_autofree char *count = weft_format_count(report->repairs[i]);

        if (report->repairs[i] > 0)
            g_string_append_printf(list, "%s%s (%s×)", list->len > 0 ? "; " : "", _(descriptions[i]), count);
    }
    if (list->len > 0)
        g_ptr_array_add(warnings, g_strdup_printf(_("Kernel events are missing where the tracer reports no loss, as "
                                                    "when it filters them: %s."),
                                                  list->str));
}

static void
add_warnings(G_GNUC_UNUSED const WeftAnalysis *self, const WeftResults *results, GPtrArray *warnings)
{
    const WeftKernelReport *report = weft_kernel_results_of(results).report;

    if (report->n_unrecorded_cpus == 1)
        g_ptr_array_add(warnings, g_strdup_printf(_("Nothing was recorded of CPU %u, so the threads that were queued "
                                                    "for it read lost. Is a stream file missing?"),
                                                  report->unrecorded_cpu));
    else if (report->n_unrecorded_cpus > 1)
        g_ptr_array_add(warnings, g_strdup_printf(_("Nothing was recorded of %u CPUs, such as CPU %u, so the threads "
                                                    "that were queued for them read lost. Are stream files missing?"),
                                                  report->n_unrecorded_cpus, report->unrecorded_cpu));
    warn_of_repairs(report, warnings);
    if (report->n_odd_states > 0) {
        g_autofree char *count = weft_format_count(report->n_odd_states);
        g_autofree char *example = g_strdup_printf("%" G_GINT64_FORMAT, report->odd_state);

        g_ptr_array_add(
            warnings, g_strdup_printf(_("Some values of prev_state, such as %s, mean nothing in the encoding “%s”, so "
                                        "those threads read unknown (%s×). --set prev-state=NAME chooses another."),
                                      example, encoding_choices[report->encoding + 1], count));
    }
    if (report->has_unpaired_entries)
        g_ptr_array_add(warnings, g_strdup(_("Some system calls or interrupts were recorded as they begin but never as "
                                             "they end, so states leave them out.")));
}

static char *
dup_method(const WeftResults *results)
{
    return g_strdup_printf(_("prev_state is read in the encoding “%s”"),
                           encoding_choices[weft_kernel_results_of(results).report->encoding + 1]);
}

const WeftAnalysis weft_kernel_analysis = {
    .id = "kernel",
    .version = 15,
    .schema = &weft_kernel_schema,
    .parameters = parameters,
    .n_parameters = G_N_ELEMENTS(parameters),
    .missing = N_("It needs the kernel event sched_switch."),
    .events = {.kernel = "sched_switch,sched_waking,sched_wakeup*,sched_migrate_task,sched_pi_setprio,sched_process_*,"
                         "irq_handler_*,irq_softirq_*,x86_irq_vectors_*,timer_hrtimer_expire_*,"
                         "lttng_statedump_process_state"},
    .rate = rate,
    .pass_new = weft_kernel_pass_new,
    .pass_free = weft_kernel_pass_free,
    .begin_trace = weft_kernel_pass_begin_trace,
    .feed = weft_kernel_pass_feed,
    .end_trace = weft_kernel_pass_end_trace,
    .publish = weft_kernel_pass_publish,
    .finish = weft_kernel_pass_finish,
    .add_warnings = add_warnings,
    .dup_method = dup_method,
};
