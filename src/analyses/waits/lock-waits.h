/* lock-waits.h: each wait on a futex, with the thread that ended it. */
#pragma once

#include "kernel/kernel-results.h"
#include "output.h"

/* The fields of its segments, whose names are the futexes' addresses. */
typedef enum {
    WEFT_LOCK_PID,
    WEFT_LOCK_TID,
    WEFT_LOCK_COMM,
    WEFT_LOCK_WAKER_TID,
    WEFT_LOCK_WAKER_COMM,
    WEFT_LOCK_MUTEX,
    WEFT_LOCK_OPERATION,
    WEFT_LOCK_ERROR,
    WEFT_LOCK_INCOMPLETE,
    WEFT_N_LOCK_FIELDS,
} WeftLockField;

/* Its links lead to a WeftThreadNumber as that begins a wait, and their detail is the address, as a string. */
extern const WeftAnalysis weft_lock_wait_analysis;

/* The model of a family; see segment-outputs.h. */
extern const WeftOutput weft_lock_waits_output;
