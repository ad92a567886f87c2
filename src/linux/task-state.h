/* task-state.h: why a thread left its CPU. Kernels and tracers have numbered `prev_state` in several ways. */
#pragma once

#include "kernel-dialect.h"

typedef enum {
    WEFT_TASK_UNRECOGNIZED, /* the encoding has no such value */
    WEFT_TASK_RUNNABLE,
    WEFT_TASK_SLEEPING,
    WEFT_TASK_UNINTERRUPTIBLE,
    WEFT_TASK_IDLE,    /* a kernel worker with no work */
    WEFT_TASK_STOPPED, /* also traced or parked */
    WEFT_TASK_DEAD,
} WeftTaskState;

typedef enum {
    WEFT_ENCODING_REPORTED,   /* current kernels */
    WEFT_ENCODING_RAW_NEW,    /* LTTng on kernel 4.14 and later, before its fix */
    WEFT_ENCODING_RAW_OLD,    /* kernels 3.9 to 4.13 */
    WEFT_ENCODING_RAW_OLDEST, /* earlier ones, where 512 marks a preemption */
    WEFT_ENCODING_SHIFTED,    /* ftrace and perf on kernels around 4.15 to 4.19.8 */
    WEFT_ENCODING_INDEX,      /* ftrace and perf on kernels 4.14.0 to 4.14.63 */
    WEFT_N_ENCODINGS,
} WeftStateEncoding;

/* In the order above. */
#define WEFT_ENCODING_NAMES "reported", "raw-new", "raw-old", "raw-oldest", "shifted", "index"

WeftTaskState weft_task_state_decode(WeftStateEncoding encoding, gint64 value);

/* The encoding that the versions call for, unless the first events contradict it: distributions backport freely. */
WeftStateEncoding weft_state_encoding_choose(const WeftStore *store);
