/* syscall-numbers.h: the names of system calls, whose numbers differ between architectures. */
#pragma once

#include <glib.h>

/* Some of the names that weft_syscall_dup_name() takes. */
#define WEFT_MACHINE_NAMES "x86_64", "i686", "aarch64", "arm", "riscv64", "ppc64le", "s390x"

/* @machine is as `uname -m` prints it. NULL if it is NULL or unknown, or has no such call. */
char *weft_syscall_dup_name(const char *machine, gint64 number);

/* On any architecture. */
gboolean weft_syscall_exists(const char *name);
