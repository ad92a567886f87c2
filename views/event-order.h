/* event-order.h: the columns of the events table, and its rows in the order of any of them. */
#pragma once

#include "event-list.h"

typedef enum {
    WEFT_EVENTS_TIME,
    WEFT_EVENTS_TRACE,
    WEFT_EVENTS_CPU,
    WEFT_EVENTS_THREAD,
    WEFT_EVENTS_NAME,
    WEFT_EVENTS_FIELDS,
    WEFT_N_EVENTS_COLUMNS,
} WeftEventsColumn;

/* How many events can be sorted by @column. Time needs no sorting. */
guint64 weft_events_column_get_limit(WeftEventsColumn column);

/* Of guint32: the rows from @first to @end, counted from @first, and among equals in order of time. NULL if it is
 * cancelled. Not on the main thread. */
GArray *weft_event_rows_sort(WeftEventRows rows, guint64 first, guint64 end, WeftEventsColumn column,
                             gboolean is_descending, GCancellable *cancellable);

/* Filters that pick out events like @listed by its cell in @column: one for each plain field. */
void weft_listed_event_add_tests(const WeftListedEvent *listed, const WeftExperiment *experiment,
                                 WeftEventsColumn column, GPtrArray *tests);
