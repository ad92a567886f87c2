/* event-sink.h: takes the events of a trace in any order, and at the end writes its store, in bounded memory.
 *
 * Nothing is written before the end, so what a file says late about its host and clock still counts. A reader whose
 * events are sure to be in order uses event-writer.h instead. For fields not known in advance, see loose-event.h. */
#pragma once

#include "arena.h"
#include "source.h"
#include "trace-clock.h"

/* Longer text is cut. */
#define WEFT_SINK_MAX_TEXT_LENGTH (1u << 20)

typedef struct WeftEventSink WeftEventSink;

/* @options and @out must outlive the sink. */
WeftEventSink *weft_event_sink_new(const WeftReadOptions *options, WeftBlockWriter *out);
void weft_event_sink_free(WeftEventSink *self);

/* Memory that lasts as long as the sink, for classes. */
WeftArena *weft_event_sink_get_arena(WeftEventSink *self);

/* As in event-writer.h. Events of the same time keep their order. @class must last until the sink has finished. */
void weft_event_sink_begin(WeftEventSink *self, const WeftEventClass *class, gint64 time_ns, int cpu);
void weft_event_sink_put(WeftEventSink *self, const WeftField *field, guint64 value);

/* @text need not be terminated. It ends at a NUL, if it has one. */
void weft_event_sink_put_text(WeftEventSink *self, const WeftField *field, const char *text, gsize length);

guint64 weft_event_sink_get_n_events(const WeftEventSink *self);

void weft_event_sink_add_loss(WeftEventSink *self, WeftLoss loss);
void weft_event_sink_warn(WeftEventSink *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NULL if there is none. */
const char *weft_event_sink_get_first_warning(const WeftEventSink *self);

void weft_event_sink_set_environment(WeftEventSink *self, const char *key, const char *value);
void weft_event_sink_set_host(WeftEventSink *self, const char *host_name);
WeftTraceClock *weft_event_sink_edit_clock(WeftEventSink *self);

/* The times are only numbers that give an order. */
void weft_event_sink_set_untimed(WeftEventSink *self);

/* For a file that says so. It is at least one more than the highest CPU of an event. */
void weft_event_sink_set_n_cpus(WeftEventSink *self, guint n_cpus);

/* How much of the input has been read, from 0 to 1. Cheap enough to call for every event. */
void weft_event_sink_report_progress(WeftEventSink *self, double fraction);

/* Writes the store. @format is what `weft info` shows. */
gboolean weft_event_sink_finish(WeftEventSink *self, const char *format, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEventSink, weft_event_sink_free)
