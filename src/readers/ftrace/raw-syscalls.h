/* raw-syscalls.h: names the system calls of `sys_enter` and `sys_exit`, which the kernel records by number. */
#pragma once

#include "tracepoint.h"

/* No architecture has a higher number, ARM's private calls apart. */
#define WEFT_MAX_SYSCALL_NUMBER 8191

typedef struct WeftRawSyscalls WeftRawSyscalls;

/* @machine is as `uname -m` prints it, or NULL. */
WeftRawSyscalls *weft_raw_syscalls_new(const char *machine);
void weft_raw_syscalls_free(WeftRawSyscalls *self);

/* Gives the `id` of such an @event the call's name as its one label, and common calls their arguments by name. The
 * fields last until the next call, and the label as long as @self. Returns the call's number, or -1 if nothing was
 * done. */
int weft_raw_syscalls_name(WeftRawSyscalls *self, WeftTracepoint *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRawSyscalls, weft_raw_syscalls_free)
