/* recorder.h: who recorded each event of a chunk, going by whom the scheduler had on its CPU. */
#pragma once

#include "kernel/kernel-results.h"

typedef enum {
    WEFT_RECORDER_TID,
    WEFT_RECORDER_PID,
    WEFT_RECORDER_COMM,      /* a number in weft_recorder_names_get() */
    WEFT_RECORDER_CONTAINER, /* likewise; unknown outside containers */
    WEFT_N_RECORDER_FACTS,
} WeftRecorderFact;

#define WEFT_RECORDER_UNKNOWN G_MAXUINT32

/* The names of a host's threads, and of its idle tasks. */
typedef struct WeftRecorderNames WeftRecorderNames;

WeftRecorderNames *weft_recorder_names_new(const WeftKernelResults *kernel);
void weft_recorder_names_free(WeftRecorderNames *self);
const WeftStrings *weft_recorder_names_get(const WeftRecorderNames *self);

typedef struct {
    const WeftKernelResults *kernel;
    const WeftRecorderNames *names;
    gint64 shift_ns;
    const gboolean *is_switch; /* by class */
} WeftRecorderSource;

/* Sets an element of @values, in little-endian order, for each event. A switch was recorded by the thread that leaves.
 */
void weft_recorder_fill(const WeftRecorderSource *source, const WeftChunk *chunk, WeftRecorderFact fact,
                        guint32 *values);
