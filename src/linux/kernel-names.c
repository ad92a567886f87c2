#include "kernel-names.h"

#include <glib/gi18n.h>

#include <string.h>

#define FIRST_RESTART 512

const char *
weft_softirq_get_name(gint64 number)
{
    static const char *const names[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                        "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};

    return number >= 0 && number < (gint64)G_N_ELEMENTS(names) ? names[number] : NULL;
}

const char *
weft_syscall_get_error_name(gint64 result)
{
    /* These never reach a program, so the C library does not know them. */
    static const char *const restarts[] = {"ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD",
                                           "ERESTART_RESTARTBLOCK"};

    if (result >= 0 || result < WEFT_ERESTART_RESTARTBLOCK)
        return NULL;
    return -result >= FIRST_RESTART ? restarts[-result - FIRST_RESTART] : strerrorname_np((int)-result);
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

char *
weft_priority_describe(int priority)
{
    if (priority < 0)
        return g_strdup(_("deadline"));
    if (priority < WEFT_FIRST_NORMAL_PRIORITY)
        return g_strdup_printf(_("real-time %d"), WEFT_FIRST_NORMAL_PRIORITY - 1 - priority);
    return g_strdup_printf(_("nice %d"), priority - WEFT_NICE_ZERO_PRIORITY);
}
