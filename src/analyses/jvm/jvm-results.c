#include "jvm-results.h"

#include "jvm-analysis.h"

/* By how their names start; the kernel keeps 15 bytes of one. */
static const struct {
    const char *prefix;
    WeftJvmRole role;
    gboolean is_worker;
} roles[] = {
    {"GC Thread#", WEFT_ROLE_GC, TRUE},
    {"ParGC Thread#", WEFT_ROLE_GC, TRUE},
    {"ZWorker", WEFT_ROLE_GC, TRUE},
    {"XWorker", WEFT_ROLE_GC, TRUE},
    {"Shenandoah GC T", WEFT_ROLE_GC, TRUE},
    {"G1 ", WEFT_ROLE_GC},
    {"CMS ", WEFT_ROLE_GC},
    {"Shenandoah ", WEFT_ROLE_GC},
    {"ZDirector", WEFT_ROLE_GC},
    {"ZDriver", WEFT_ROLE_GC},
    {"ZStat", WEFT_ROLE_GC},
    {"ZUncommitter", WEFT_ROLE_GC},
    {"ZUnmapper", WEFT_ROLE_GC},
    {"XDirector", WEFT_ROLE_GC},
    {"XDriver", WEFT_ROLE_GC},
    {"XStat", WEFT_ROLE_GC},
    {"XUncommitter", WEFT_ROLE_GC},
    {"XUnmapper", WEFT_ROLE_GC},
    {"StringDedup", WEFT_ROLE_GC},
    {"StrDedup", WEFT_ROLE_GC},
    {"C1 Compiler", WEFT_ROLE_COMPILER},
    {"C2 Compiler", WEFT_ROLE_COMPILER},
    {"JVMCI", WEFT_ROLE_COMPILER},
    {"Sweeper thread", WEFT_ROLE_COMPILER},
    {"VM Thread", WEFT_ROLE_VM},
    {"VM Periodic Tas", WEFT_ROLE_VM},
    {"Reference Handl", WEFT_ROLE_VM},
    {"Finalizer", WEFT_ROLE_VM},
    {"Signal Dispatch", WEFT_ROLE_VM},
    {"Service Thread", WEFT_ROLE_VM},
    {"Monitor Deflati", WEFT_ROLE_VM},
    {"Notification Th", WEFT_ROLE_VM},
    {"Common-Cleaner", WEFT_ROLE_VM},
    {"Attach Listener", WEFT_ROLE_VM},
    {"RuntimeWorker#", WEFT_ROLE_VM},
    {"JFR ", WEFT_ROLE_VM},
};

static gboolean
lived_in(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range)
{
    return weft_range_overlaps(weft_kernel_results_get_life(kernel, thread), range);
}

/* A log with no pid belongs to the host's JVM if there is just one. A lone id that never varies may be a tid. */
static WeftThreadNumber
find_vm_thread(const WeftKernelResults *kernel, const WeftJvmRecord *jvm)
{
    WeftThreadNumber found = WEFT_NOBODY;

    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
        const WeftThreadRecord *record = &kernel->threads[thread];

        if (record->pid == WEFT_UNKNOWN_ID ||
            !g_str_equal(weft_strings_get(kernel->strings, record->name), "VM Thread") ||
            (jvm->pid != WEFT_JVM_UNTOLD && jvm->pid != record->pid && jvm->pid != record->tid) ||
            !lived_in(kernel, thread, jvm->range))
            continue;
        if (found != WEFT_NOBODY)
            return WEFT_NOBODY;
        found = thread;
    }
    return found;
}

static WeftJvmThread
classify(const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    const char *name = weft_strings_get(kernel->strings, kernel->threads[thread].name);

    for (gsize i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (g_str_has_prefix(name, roles[i].prefix))
            return (WeftJvmThread){thread, roles[i].role, roles[i].is_worker};
    }
    return (WeftJvmThread){thread, WEFT_ROLE_APPLICATION};
}

/* "GC Thread#2" comes before "GC Thread#10". */
static int
compare_names(gconstpointer a, gconstpointer b, gpointer data)
{
    const WeftKernelResults *kernel = data;

    return strverscmp(weft_strings_get(kernel->strings, kernel->threads[((const WeftJvmThread *)a)->number].name),
                      weft_strings_get(kernel->strings, kernel->threads[((const WeftJvmThread *)b)->number].name));
}

static void
find_threads(WeftJvm *self, const WeftKernelResults *kernel)
{
    self->kernel = *kernel;
    self->vm_thread = find_vm_thread(kernel, self->record);
    if (self->vm_thread == WEFT_NOBODY)
        return;

    WeftRange life = weft_kernel_results_get_life(kernel, self->vm_thread);

    self->pid = kernel->threads[self->vm_thread].pid;
    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
        if (kernel->threads[thread].pid != self->pid || !lived_in(kernel, thread, life))
            continue;

        WeftJvmThread found = classify(kernel, thread);

        g_array_append_val(self->threads, found);
    }
    g_array_sort_with_data(self->threads, compare_names, &self->kernel);
}

static void
jvm_clear(gpointer data)
{
    g_array_unref(((WeftJvm *)data)->threads);
}

GArray *
weft_jvm_list(const WeftExperiment *experiment)
{
    const WeftResults *results = weft_experiment_get_results(experiment, &weft_jvm_analysis, 0);
    GArray *list = g_array_new(FALSE, FALSE, sizeof(WeftJvm));
    gsize size;

    g_array_set_clear_func(list, jvm_clear);
    if (results == NULL)
        return list;

    g_autoptr(GArray) kernels = weft_kernel_results_list(experiment);
    g_autoptr(GPtrArray) logs = weft_analysis_dup_traces(&weft_jvm_analysis, experiment);
    const WeftJvmRecord *records = (const WeftJvmRecord *)weft_results_get_records(results, WEFT_RECORDS_JVMS, &size);

    for (gsize i = 0; i < size / sizeof *records; i++) {
        if (records[i].log >= logs->len)
            continue;

        WeftJvm jvm = {&records[i], weft_jvm_get_marks(results, records[i].list), results, logs->pdata[records[i].log],
                       records[i].pid};
        const WeftKernelResults *kernel = weft_kernel_results_find(kernels, jvm.log->host);

        jvm.threads = g_array_new(FALSE, FALSE, sizeof(WeftJvmThread));
        if (kernel != NULL)
            find_threads(&jvm, kernel);
        g_array_append_val(list, jvm);
    }
    return list;
}

WeftRange
weft_jvm_open_range(const WeftExperiment *experiment, WeftRange range)
{
    WeftRange all = weft_experiment_get_range(experiment);

    if (!weft_range_overlaps(range, all))
        return range;
    return (WeftRange){range.start_ns <= all.start_ns ? -WEFT_MAX_TIME_NS : range.start_ns,
                       range.end_ns >= all.end_ns ? WEFT_MAX_TIME_NS + 1 : range.end_ns};
}
