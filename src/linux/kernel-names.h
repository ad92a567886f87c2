/* kernel-names.h: what the kernel's numbered and oddly spelled things are called. */
#pragma once

#include <glib.h>

/* The result of an interrupted call that goes on as `restart_syscall`. */
#define WEFT_ERESTART_RESTARTBLOCK (-516)

/* A thread's name holds this many bytes. */
#define WEFT_COMM_LENGTH 15

/* "TIMER", "NET_RX"; NULL for a number that the kernel does not use. */
const char *weft_softirq_get_name(gint64 number);

/* The name that programs know: "fstat" for the kernel's "newfstat". */
const char *weft_syscall_fold_name(const char *name);
