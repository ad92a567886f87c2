/* babeltrace-store.h: writes Babeltrace's messages about one trace as a store. */
#pragma once

#include "babeltrace-library.h"
#include "block-writer.h"

typedef struct WeftBabeltraceStore WeftBabeltraceStore;

/* @stream is the trace's first, or NULL if it has none. @bt and @out must outlive the result. */
WeftBabeltraceStore *weft_babeltrace_store_new(const WeftBabeltrace *bt, const bt_stream *stream, WeftBlockWriter *out,
                                               GError **error);
void weft_babeltrace_store_free(WeftBabeltraceStore *self);

/* Messages that are not about events, packets or losses are passed over. */
gboolean weft_babeltrace_store_add(WeftBabeltraceStore *self, const bt_message *message, GError **error);
gboolean weft_babeltrace_store_warn(WeftBabeltraceStore *self, const char *text, GError **error);

/* Writes the events so far as a chunk. Their classes must still exist. */
gboolean weft_babeltrace_store_flush(WeftBabeltraceStore *self, GError **error);

guint64 weft_babeltrace_store_get_n_events(const WeftBabeltraceStore *self);
