/* string-loan.h: the strings that a pool has so far, without a copy. Any thread may read them while the pool grows. */
#pragma once

#include "string-pool.h"

typedef struct {
    WeftStrings strings;
    GBytes *text, *offsets; /* keep those alive */
} WeftStringLoan;

/* The loan may outlast the pool. */
WeftStringLoan *weft_string_pool_lend(WeftStringPool *self);
void weft_string_loan_free(WeftStringLoan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftStringLoan, weft_string_loan_free)
