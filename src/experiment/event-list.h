/* event-list.h: the events of all traces as one list, ordered by time, then trace, then place in the trace. */
#pragma once

#include "event.h"
#include "experiment.h"

typedef struct {
    gint64 time_ns; /* on the experiment's clock */
    const WeftTrace *trace;
    WeftEvent event;
} WeftListedEvent;

/* The row of the first event at or after @time_ns. */
guint64 weft_event_list_count_before(const WeftExperiment *experiment, gint64 time_ns);

typedef struct WeftEventList WeftEventList;

/* Starts at any row in about the same time. @experiment must outlive it and its events. */
WeftEventList *weft_event_list_new(const WeftExperiment *experiment, guint64 first_row);
void weft_event_list_free(WeftEventList *self);
gboolean weft_event_list_next(WeftEventList *self, WeftListedEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEventList, weft_event_list_free)
