/* kernel-names.h: what the kernel's numbered and oddly spelled things are called. */
#pragma once

#include <glib.h>

/* The result of an interrupted call that goes on as `restart_syscall`. */
#define WEFT_ERESTART_RESTARTBLOCK (-516)

/* A thread's name holds this many bytes. */
#define WEFT_COMM_LENGTH 15

/* On the kernel's scale, where the deadline class is below 0 and real-time priorities come first. */
#define WEFT_FIRST_NORMAL_PRIORITY 100
#define WEFT_NICE_ZERO_PRIORITY 120
#define WEFT_N_PRIORITIES 140

/* As chrt and nice take it: "real-time 50", "nice 0". */
char *weft_priority_describe(int priority);

/* "TIMER", "NET_RX"; NULL for a number that the kernel does not use. */
const char *weft_softirq_get_name(gint64 number);

/* "ENOENT" for the result -2; NULL for one that is no error. The numbers are those of most architectures. */
const char *weft_syscall_get_error_name(gint64 result);

/* The name that programs know: "fstat" for the kernel's "newfstat". */
const char *weft_syscall_fold_name(const char *name);
