/* event-scan.h: the events of chosen classes in a range, in the order of event-list.h. It passes over chunks that have
 * none of them, and starting again nearby costs only a search. */
#pragma once

#include "event-list.h"
#include "events/recorder.h"

typedef struct WeftEventScan WeftEventScan;

/* @experiment must outlive it. */
WeftEventScan *weft_event_scan_new(const WeftExperiment *experiment);
void weft_event_scan_free(WeftEventScan *self);

/* None is wanted at first. It takes effect at the next seek. */
void weft_event_scan_want(WeftEventScan *self, guint trace, guint class, gboolean is_wanted);

/* Goes to just before the first event of @range. */
void weft_event_scan_seek(WeftEventScan *self, WeftRange range);

/* NULL after the last. The row of its event is only set by weft_event_scan_find_row(), since that takes counting. */
const WeftListedEvent *weft_event_scan_next(WeftEventScan *self);
void weft_event_scan_find_row(WeftEventScan *self);

/* As weft_recorder_fill() has it for the present event. @source is that of its trace. */
guint32 weft_event_scan_get_recorder(WeftEventScan *self, const WeftRecorderSource *source, WeftRecorderFact fact);
