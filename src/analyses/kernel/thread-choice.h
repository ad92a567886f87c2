/* thread-choice.h: the threads that an output's settings name. */
#pragma once

#include "kernel-results.h"
#include "output-settings.h"

#define WEFT_TID_KEY "tid"
#define WEFT_THREAD_KEY "thread"
#define WEFT_HOST_KEY "host"

extern const WeftOutputParameter weft_tid_parameter;
extern const WeftOutputParameter weft_thread_name_parameter;
extern const WeftOutputParameter weft_host_parameter;

typedef struct {
    const WeftKernelResults *kernel;
    WeftThreadNumber number;
    gint64 alive_ns; /* in the range that was asked for */
    gint64 running_ns;
} WeftChosenThread;

/* The tid or the name that is asked for, without spaces around it; "" if neither is. */
char *weft_output_dup_wanted_thread(const WeftOutput *self);

/* Of WeftChosenThread: at least one, all of one of @hosts, the likeliest first. Fails with WEFT_ERROR_BAD_USAGE where
 * the settings name no thread, or one on each of several hosts. */
GArray *weft_output_choose_threads(const WeftOutput *self, const WeftExperiment *experiment, const GArray *hosts,
                                   WeftRange range, GError **error);

/* Sets what chooses @thread and no other. FALSE if the kernel analysis knows no such thread. */
gboolean weft_output_settings_name_thread(GHashTable *settings, const WeftExperiment *experiment, WeftThreadId thread,
                                          WeftRange *life);

/* Likewise, but by its name where no other thread has that. */
gboolean weft_output_settings_call_thread(GHashTable *settings, const WeftExperiment *experiment, WeftThreadId thread);

/* "42", or for the second thread with that tid "42#2". */
static inline const char *
weft_kernel_results_get_id(const WeftKernelResults *self, WeftThreadNumber thread)
{
    return weft_history_get_name(self->history, self->threads[thread].folder);
}

/* Whether a thread's @name, which the kernel cuts short, is @wanted. */
gboolean weft_thread_name_is(const char *name, const char *wanted);
