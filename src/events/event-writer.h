/* event-writer.h: fills a store an event at a time, for readers that cannot decode a column at a time. */
#pragma once

#include "store-writer.h"
#include "value-list.h"

typedef struct WeftEventWriter WeftEventWriter;

/* @store must outlive the writer. */
WeftEventWriter *weft_event_writer_new(WeftStoreWriter *store);
void weft_event_writer_free(WeftEventWriter *self);

/* Has another thread write each full chunk while the next fills. The store's bytes stay the same. The store and its
 * file may then be used only after a wait or a flush, and before the next event. */
void weft_event_writer_overlap(WeftEventWriter *self);
gboolean weft_event_writer_wait(WeftEventWriter *self, GError **error);

/* Starts an event, no earlier than the last, after writing the chunk if that is full. Its address identifies @class,
 * which must outlive the store writer. */
gboolean weft_event_writer_begin(WeftEventWriter *self, const WeftEventClass *class, gint64 time_ns, int cpu,
                                 GError **error);

/* Every field of the event but a structure needs a value: an array its length, and then its child that many; a variant
 * its choice, and then that child one. */
void weft_event_writer_put(WeftEventWriter *self, const WeftField *field, guint64 value);
void weft_event_writer_put_string(WeftEventWriter *self, const WeftField *field, const char *text);

/* The same by a field's column. @text need not be terminated, and has no NUL. */
void weft_event_writer_put_in_column(WeftEventWriter *self, guint column, guint64 value);
void weft_event_writer_put_text_in_column(WeftEventWriter *self, guint column, const char *text, gsize length);

/* For a reader that adds to the event's columns itself. It must not give any of them more than one value. */
WeftValueList *weft_event_writer_get_columns(WeftEventWriter *self);

/* A chunk has more columns than the processor can follow by itself, so their memory is asked for in advance. */
static inline void
weft_event_column_add(WeftValueList *column, guint64 value)
{
    weft_value_list_add(column, value);
    __builtin_prefetch(column->values + column->count + 16, 1);
}

/* The value that stands for @text until the chunk is written. */
guint32 weft_event_writer_intern(WeftEventWriter *self, const char *text, gsize length);
guint64 weft_event_writer_get_n_chunks(const WeftEventWriter *self);

/* Writes the events so far as a chunk. Call it after the last one. */
gboolean weft_event_writer_flush(WeftEventWriter *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEventWriter, weft_event_writer_free)
