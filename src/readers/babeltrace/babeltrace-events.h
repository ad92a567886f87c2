/* babeltrace-events.h: copies Babeltrace's events into a store, and describes their classes as they appear. */
#pragma once

#include "babeltrace-library.h"
#include "event-writer.h"

typedef struct WeftBabeltraceEvents WeftBabeltraceEvents;

WeftBabeltraceEvents *weft_babeltrace_events_new(const WeftBabeltrace *bt);
void weft_babeltrace_events_free(WeftBabeltraceEvents *self);

/* @self must outlive the store writer behind @writer. */
gboolean weft_babeltrace_events_copy(WeftBabeltraceEvents *self, const bt_event *event, gint64 time_ns,
                                     WeftEventWriter *writer, GError **error);

/* Or WEFT_NO_CPU. */
int weft_babeltrace_get_packet_cpu(const WeftBabeltrace *bt, const bt_packet *packet);

/* What WeftEventClass and WeftLoss call it. */
guint weft_babeltrace_get_channel(const WeftBabeltrace *bt, const bt_stream_class *class);
