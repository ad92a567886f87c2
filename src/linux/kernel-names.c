#include "kernel-names.h"

const char *
weft_softirq_get_name(gint64 number)
{
    static const char *const names[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                        "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};

    return number >= 0 && number < (gint64)G_N_ELEMENTS(names) ? names[number] : NULL;
}

const char *
weft_syscall_fold_name(const char *name)
{
    static const char *const pairs[][2] = {
        {"newstat", "stat"},   {"newfstat", "fstat"},      {"newlstat", "lstat"},
        {"newuname", "uname"}, {"sendfile64", "sendfile"}, {"mmap_pgoff", "mmap"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (g_str_equal(name, pairs[i][0]))
            return pairs[i][1];
    }
    return name;
}
