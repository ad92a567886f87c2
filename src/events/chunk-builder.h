/* chunk-builder.h: makes one chunk after another, a column at a time. Use one builder a thread. */
#pragma once

#include "chunk.h"
#include "value-list.h"

/* Readers end a chunk once its values and bytes of text add up to this, which bounds their memory. */
#define WEFT_CHUNK_MAX_WEIGHT (4u << 20)

typedef struct WeftChunkBuilder WeftChunkBuilder;

WeftChunkBuilder *weft_chunk_builder_new(void);
void weft_chunk_builder_free(WeftChunkBuilder *self);

/* Forgets the chunk before. */
void weft_chunk_builder_begin(WeftChunkBuilder *self);

/* Where the values of string fields come from. */
WeftStringPool *weft_chunk_builder_get_strings(WeftChunkBuilder *self);

/* Starts the next group. Its address identifies @class, which must outlive the store writer. */
void weft_chunk_builder_add_group(WeftChunkBuilder *self, const WeftEventClass *class, guint n_events);

/* Fills in @field, not its children, for the latest group. For an array @values are the lengths, and for a variant the
 * choices; both are overwritten. */
void weft_chunk_builder_set_field(WeftChunkBuilder *self, const WeftField *field, guint64 *values, gsize count);

/* For a number or a string, where the smallest and the largest of @values are known. */
void weft_chunk_builder_set_numbers(WeftChunkBuilder *self, const WeftField *field, const guint64 *values, gsize count,
                                    guint64 min, guint64 max);

/* What was set for @field of the latest group. Borrowed until anything else is set. */
WeftColumn weft_chunk_builder_get_column(const WeftChunkBuilder *self, const WeftField *field);

/* Fills in every field of the latest group, from @lists (one a column of its class), which it empties. */
void weft_chunk_builder_set_fields(WeftChunkBuilder *self, WeftValueList *lists);

/* Ends the chunk with each event's time, CPU and group. */
void weft_chunk_builder_end(WeftChunkBuilder *self, const gint64 *times_ns, const gint32 *cpus, const guint16 *groups,
                            guint n_events);

/* For the store writer, which alone knows the classes' indices and sets them in the ended chunk. */
guint weft_chunk_builder_get_n_groups(const WeftChunkBuilder *self);
const WeftEventClass *weft_chunk_builder_get_class(const WeftChunkBuilder *self, guint group);
void weft_chunk_builder_set_class_index(WeftChunkBuilder *self, guint group, guint class_index);
const guint8 *weft_chunk_builder_get_bytes(const WeftChunkBuilder *self, gsize *size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftChunkBuilder, weft_chunk_builder_free)
