/* store-writer.h: appends the parts of a store to a block file. One thread at a time. */
#pragma once

#include "block-writer.h"
#include "chunk-builder.h"
#include "store.h"

typedef struct WeftStoreWriter WeftStoreWriter;

/* Writes the first block to @out, which must outlive the writer. @environment alternates keys and values and ends with
 * NULL, or is NULL. */
WeftStoreWriter *weft_store_writer_new(WeftBlockWriter *out, const WeftTraceInfo *info, const char *const *environment,
                                       GError **error);
void weft_store_writer_free(WeftStoreWriter *self);

/* In any order, but each before any event that is later than its start. */
gboolean weft_store_writer_add_losses(WeftStoreWriter *self, const WeftLoss *losses, guint n_losses, GError **error);
gboolean weft_store_writer_add_warning(WeftStoreWriter *self, const char *text, GError **error);

/* Appends the chunk that @builder has ended, after those of its classes that are new. */
gboolean weft_store_writer_add_chunk(WeftStoreWriter *self, WeftChunkBuilder *builder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftStoreWriter, weft_store_writer_free)
