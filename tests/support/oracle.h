/* oracle.h: what Trace Compass computed for some traces, from the corpus. */
#pragma once

#include "range.h"

typedef struct {
    WeftRange range; /* since the epoch */
    char type;       /* i, l, d, s or o */
    const char *value;
} WeftOracleInterval;

typedef struct {
    WeftRange range;        /* from the first event to the last */
    GHashTable *attributes; /* path to a GArray of the WeftOracleInterval that are not null */
    char *text;
} WeftOracleHistory;

/* @folder is like "tour", and @name like "kernel.intervals". NULL without the corpus. */
WeftOracleHistory *weft_oracle_history_read(const char *folder, const char *name);
void weft_oracle_history_free(WeftOracleHistory *self);

/* All but the header line of a table, in a @folder given by its whole path. */
char *weft_oracle_read_rows(const char *folder, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftOracleHistory, weft_oracle_history_free)
