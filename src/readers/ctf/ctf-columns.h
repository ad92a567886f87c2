/* ctf-columns.h: decodes the events of an order into a chunk. Use one a thread. */
#pragma once

#include "chunk-builder.h"
#include "ctf-merge.h"

typedef struct WeftCtfColumns WeftCtfColumns;

WeftCtfColumns *weft_ctf_columns_new(const WeftCtfDecoder *decoder);
void weft_ctf_columns_free(WeftCtfColumns *self);

/* Corrects the CPUs in @order. Fails only if a file has changed since it was scanned. */
gboolean weft_ctf_columns_build(WeftCtfColumns *self, WeftCtfOrder *order, WeftChunkBuilder *builder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCtfColumns, weft_ctf_columns_free)
