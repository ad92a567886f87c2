#include "ftrace-spelling.h"

#include <string.h>

/* How LTTng's name begins, and what ftrace has in its place. The first that fits wins. */
static const char *const prefixes[][2] = {
    {"block_", "block:block_"},
    {"ext4_", "ext4:ext4_"},
    {"irq_softirq_", "irq:softirq_"},
    {"irq_", "irq:irq_"},
    {"kmem_", "kmem:"},
    {"kvm_x86_", "kvm:kvm_"},
    {"kvm_", "kvm:kvm_"},
    {"module_", "module:module_"},
    {"net_if_", "net:netif_"},
    {"net_napi_", "net:napi_"},
    {"net_", "net:net_"},
    {"power_", "power:"},
    {"rcu_", "rcu:rcu_"},
    {"sched_", "sched:sched_"},
    {"signal_", "signal:signal_"},
    {"syscall_entry_", "syscalls:sys_enter_"},
    {"syscall_exit_", "syscalls:sys_exit_"},
    {"timer_hrtimer_", "timer:hrtimer_"},
    {"timer_", "timer:timer_"},
    {"workqueue_", "workqueue:workqueue_"},
    {"writeback_", "writeback:writeback_"},
    {"x86_exceptions_", "exceptions:"},
    {"x86_irq_vectors_", "irq_vectors:"},
};

char *
weft_ftrace_dup_event_name(const char *lttng_name)
{
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(lttng_name, prefixes[i][0]))
            return g_strconcat(prefixes[i][1], lttng_name + strlen(prefixes[i][0]), NULL);
    }
    return NULL;
}

gboolean
weft_lttng_name_is_kernel(const char *name)
{
    g_autofree char *in_ftrace = weft_ftrace_dup_event_name(name);

    return in_ftrace != NULL || g_str_has_prefix(name, "lttng_statedump_");
}
