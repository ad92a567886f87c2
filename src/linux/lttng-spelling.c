#include "lttng-spelling.h"

/* How a kernel name begins, and what LTTng has in its place. The first that fits wins. */
static const char *const prefixes[][2] = {
    {"softirq_", "irq_softirq_"},
    {"hrtimer_", "timer_hrtimer_"},
    {"cpu_frequency", "power_cpu_frequency"},
    {"cpu_idle", "power_cpu_idle"},
    {"page_fault_", "x86_exceptions_page_fault_"},
    {"mm_page_", "kmem_mm_page_"},
    {"kmalloc", "kmem_kmalloc"},
    {"kfree_skb", "skb_kfree"},
    {"kfree", "kmem_kfree"},
    {"netif_", "net_if_"},
    {"napi_gro_", "net_napi_gro_"},
    {"kvm_entry", "kvm_x86_entry"},
    {"kvm_exit", "kvm_x86_exit"},
    {"kvm_inj_", "kvm_x86_inj_"},
    {"kvm_apic", "kvm_x86_apic"},
    {"kvm_hypercall", "kvm_x86_hypercall"},
    {"kvm_nested_", "kvm_x86_nested_"},
    {"kvm_write_tsc_offset", "kvm_x86_write_tsc_offset"},
    {"kvm_cr", "kvm_x86_cr"},
};

static gboolean
says_kernel(const WeftStore *store)
{
    return g_strcmp0(weft_store_get_environment(store, "domain"), "kernel") == 0;
}

gboolean
weft_store_is_kernel(const WeftStore *store)
{
    WeftKernelDialect dialect = weft_kernel_dialect_of(store);

    for (guint i = 0; i < weft_store_get_n_classes(store) && !says_kernel(store); i++) {
        if (weft_kernel_class_make(weft_store_get_class(store, i), &dialect).meaning != WEFT_KERNEL_OTHER)
            return TRUE;
    }
    return says_kernel(store);
}

static char *
spell(const char *name, const WeftKernelClass *class)
{
    const char *subject = class->subject[0] != '\0' ? class->subject : "unknown";
    const char *compat = g_str_has_prefix(name, "compat_") ? "compat_" : "";

    if (class->meaning == WEFT_KERNEL_SYSCALL_ENTRY || class->meaning == WEFT_KERNEL_SYSCALL_EXIT)
        return g_strconcat(compat, class->meaning == WEFT_KERNEL_SYSCALL_ENTRY ? "syscall_entry_" : "syscall_exit_",
                           subject, NULL);
    if ((class->meaning == WEFT_KERNEL_VECTOR_ENTRY || class->meaning == WEFT_KERNEL_VECTOR_EXIT) &&
        class->fields[WEFT_ARG_NUMBER] != NULL)
        return g_strconcat("x86_irq_vectors_", subject, class->meaning == WEFT_KERNEL_VECTOR_ENTRY ? "_entry" : "_exit",
                           NULL);
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(name, prefixes[i][0]))
            return g_strconcat(prefixes[i][1], name + strlen(prefixes[i][0]), NULL);
    }
    return g_strdup(name);
}

char *
weft_lttng_dup_event_name(const WeftStore *store, const WeftEventClass *class)
{
    WeftKernelDialect dialect = weft_kernel_dialect_of(store);
    WeftKernelClass kernel_class = weft_kernel_class_make(class, &dialect);
    const char *subsystem_end = strchr(class->name, ':');

    if (g_strcmp0(weft_store_get_environment(store, "tracer_name"), "lttng-modules") == 0 ||
        (!says_kernel(store) && kernel_class.meaning == WEFT_KERNEL_OTHER))
        return NULL;

    g_autofree char *name = spell(subsystem_end != NULL ? subsystem_end + 1 : class->name, &kernel_class);

    return g_str_equal(name, class->name) ? NULL : g_steal_pointer(&name);
}

static const WeftField *
find_either(const WeftEventClass *class, const char *name, const char *other_name)
{
    const WeftField *field = weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, name);

    return field != NULL ? field : weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, other_name);
}

const WeftField *
weft_lttng_find_field(const WeftEventClass *class, const WeftKernelClass *kernel_class, WeftScope scope,
                      const char *name)
{
    if (scope == WEFT_SCOPE_CONTEXT && g_str_equal(name, "tid"))
        return find_either(class, "common_pid", "perf_tid");
    if (scope == WEFT_SCOPE_CONTEXT && g_str_equal(name, "pid"))
        return find_either(class, "common_tgid", "perf_pid");
    if (scope != WEFT_SCOPE_PAYLOAD || !g_str_has_suffix(name, "tid"))
        return NULL;
    if (kernel_class->meaning == WEFT_KERNEL_FORK && g_str_equal(name, "parent_tid"))
        return kernel_class->fields[WEFT_ARG_TID];

    const WeftField *threads[] = {kernel_class->fields[WEFT_ARG_TID], kernel_class->fields[WEFT_ARG_OTHER_TID]};
    g_autofree char *kernel_name = g_strdup(name);

    kernel_name[strlen(name) - strlen("tid")] = 'p';
    for (guint i = 0; i < G_N_ELEMENTS(threads); i++) {
        if (threads[i] != NULL && g_str_equal(threads[i]->name, kernel_name))
            return threads[i];
    }
    return NULL;
}
