/* jvm-results.h: reads what the JVM analysis wrote, and finds each JVM's threads in the kernel trace of its host. */
#pragma once

#include "jvm-schema.h"
#include "kernel/kernel-results.h"

typedef enum {
    WEFT_ROLE_APPLICATION,
    WEFT_ROLE_GC,
    WEFT_ROLE_COMPILER,
    WEFT_ROLE_VM,
    WEFT_N_JVM_ROLES,
} WeftJvmRole;

typedef struct {
    WeftThreadNumber number;
    WeftJvmRole role;
    gboolean is_worker; /* one of those that share the work of a pause */
} WeftJvmThread;

/* Borrowed from an experiment. */
typedef struct {
    const WeftJvmRecord *record;
    WeftRecordList marks;
    const WeftResults *results;
    const WeftTrace *log;
    gint64 pid;

    /* With no kernel trace of it, there is no VM thread and no other. */
    WeftKernelResults kernel;
    WeftThreadNumber vm_thread;
    GArray *threads; /* of WeftJvmThread, by name */
} WeftJvm;

/* Of WeftJvm. */
GArray *weft_jvm_list(const WeftExperiment *experiment);

/* @range, with no bound where it reaches an end of the experiment: a pause may begin before a log's first line, and
 * the lines of a log with no dates may have been moved beyond the last. */
WeftRange weft_jvm_open_range(const WeftExperiment *experiment, WeftRange range);

static inline const char *
weft_jvm_get_text(const WeftJvm *self, guint32 text)
{
    return weft_strings_get(weft_results_get_strings(self->results), text);
}

/* The first pause at or after the mark @index, which is set to it; or NULL. */
static inline const WeftJvmMark *
weft_jvm_find_pause(const WeftJvm *self, guint32 *index)
{
    for (; *index < self->marks.count; ++*index) {
        const WeftJvmMark *mark = weft_jvm_marks_get(&self->marks, *index);

        if (mark->topic == WEFT_TOPIC_PAUSE)
            return mark;
    }
    return NULL;
}
