/* history-writer.h: builds a state history. An attribute's last interval is open, and may still change or split. */
#pragma once

#include "attribute.h"
#include "block-writer.h"
#include "datum.h"

typedef struct WeftHistoryWriter WeftHistoryWriter;

/* An attribute with no values of its own. Names need to be unique only for the sake of those who read them. */
WeftAttribute weft_history_writer_add_folder(WeftHistoryWriter *self, WeftAttribute parent, const char *name);

/* @type is an index in the schema. Attributes are numbered in the order that they are added. */
WeftAttribute weft_history_writer_add(WeftHistoryWriter *self, WeftAttribute parent, const char *name, guint type);

/* The attribute has @value from @time_ns on. That may be any time in the open interval; at or before its start, the
 * whole of it changes. Empty intervals are dropped and equal neighbours joined. */
void weft_history_writer_set(WeftHistoryWriter *self, WeftAttribute attribute, gint64 time_ns, guint64 value);

/* An attribute that holds data. */
WeftAttribute weft_history_writer_add_data(WeftHistoryWriter *self, WeftAttribute parent, const char *name);

/* As weft_history_writer_set(), for an attribute that holds data; but equal neighbours stay apart. */
void weft_history_writer_put(WeftHistoryWriter *self, WeftAttribute attribute, gint64 time_ns, WeftDatum datum);

/* Ends the attribute for good, if it has begun. */
void weft_history_writer_close(WeftHistoryWriter *self, WeftAttribute attribute, gint64 time_ns);

/* The rest is for the results writer. */

WeftHistoryWriter *weft_history_writer_new(const WeftSchema *schema, WeftStringPool *strings);
void weft_history_writer_free(WeftHistoryWriter *self);

/* Writes a slice if enough intervals have closed. */
gboolean weft_history_writer_flush(WeftHistoryWriter *self, WeftBlockWriter *out, GError **error);

/* Writes all that has not been flushed, with open intervals cut at @now_ns, and stays as it was. */
gboolean weft_history_writer_write_tail(WeftHistoryWriter *self, gint64 now_ns, WeftBlockWriter *out, GError **error);
