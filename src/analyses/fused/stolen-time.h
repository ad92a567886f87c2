/* stolen-time.h: the states of guests' threads, with one more for the time that they only seemed to run. */
#pragma once

#include "kernel/kernel-results.h"

/* Its detail is its caption. The other states and their details are those of the kernel analysis. */
#define WEFT_THREAD_STOLEN WEFT_N_THREAD_STATES

typedef struct WeftStolenTime WeftStolenTime;

/* Gives those states to each row of a thread that had such time, and to the legend. NULL if none had. It borrows
 * @experiment, and must last as long as @timeline. */
WeftStolenTime *weft_stolen_time_mark(WeftTimeline *timeline, const WeftExperiment *experiment);
void weft_stolen_time_free(WeftStolenTime *self);

const WeftAttributeType *weft_stolen_time_get_type(void);

static inline gboolean
weft_row_has_stolen_time(const WeftRow *row)
{
    return row->history != NULL && weft_history_get_type(row->history, row->attribute) == weft_stolen_time_get_type();
}

/* These are for an interval of WEFT_THREAD_STOLEN. */
const char *weft_stolen_time_get_caption(const WeftStolenTime *self, guint64 value);
void weft_stolen_time_add_facts(const WeftStolenTime *self, WeftThreadId thread, WeftRange range, GArray *facts);
