/* event-list.h: the events of all traces as one list, ordered by time, then trace, then place in the trace. */
#pragma once

#include "event-subset.h"
#include "event.h"
#include "pixel-grid.h"

typedef struct {
    gint64 time_ns; /* on the experiment's clock */
    const WeftTrace *trace;
    WeftEvent event;
    guint trace_index;
    guint64 number; /* in its trace */
} WeftListedEvent;

/* The rows of a list: every event, or only some. All that follows takes about as long either way. */
typedef struct {
    const WeftExperiment *experiment;
    const WeftEventSubset *subset; /* of that experiment, or NULL for every event */
} WeftEventRows;

guint64 weft_event_rows_get_count(WeftEventRows self);

/* The row of the first event at or after @time_ns. */
guint64 weft_event_rows_count_before(WeftEventRows self, gint64 time_ns);

/* Sets @events, which has an element a trace, to how many of all its events come before the one in @row. */
void weft_event_rows_split(WeftEventRows self, guint64 row, guint64 *events);

/* The row of the event numbered @event in @trace or, if it is left out, of the next that is not. This carries a place
 * from one list to another. */
guint64 weft_event_rows_find(WeftEventRows self, guint trace, guint64 event);

/* As weft_event_rows_count_before(), among every event. */
guint64 weft_event_list_count_before(const WeftExperiment *experiment, gint64 time_ns);

typedef struct WeftEventList WeftEventList;

/* Starts at any row in about the same time. The experiment and subset must outlive it and its events. */
WeftEventList *weft_event_list_new_for_rows(WeftEventRows rows, guint64 first_row);

/* Likewise, among every event. */
WeftEventList *weft_event_list_new(const WeftExperiment *experiment, guint64 first_row);
void weft_event_list_free(WeftEventList *self);
gboolean weft_event_list_next(WeftEventList *self, WeftListedEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEventList, weft_event_list_free)
