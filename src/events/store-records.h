/* store-records.h: a store's descriptions as bytes, and back. What is read borrows its text from the block. */
#pragma once

#include "arena.h"
#include "store.h"

/* @environment alternates keys and values, and ends with NULL. */
void weft_store_record_put_info(GByteArray *out, const WeftTraceInfo *info, const char *const *environment);
void weft_store_record_put_class(GByteArray *out, const WeftEventClass *class);

/* These return FALSE if @block is damaged. @keys and @values get a string an entry, @classes a WeftEventClass. */
gboolean weft_store_record_get_info(const WeftBlock *block, WeftTraceInfo *info, GPtrArray *keys, GPtrArray *values);
gboolean weft_store_record_get_classes(const WeftBlock *block, WeftArena *arena, GPtrArray *classes);
