/* string-pool.h: interns strings as small consecutive numbers. Number 0 is always the empty string. */
#pragma once

#include <glib.h>

typedef struct WeftStringPool WeftStringPool;

WeftStringPool *weft_string_pool_new(void);
void weft_string_pool_free(WeftStringPool *self);

/* Forgets every string but the empty one, and keeps the memory. */
void weft_string_pool_clear(WeftStringPool *self);

/* @text has @length bytes, none of them NUL, and need not be terminated. A pool holds under 4 GiB of text. */
guint32 weft_string_pool_add(WeftStringPool *self, const char *text, gsize length);

/* Borrowed until the next add. */
const char *weft_string_pool_get(const WeftStringPool *self, guint32 id);
guint32 weft_string_pool_get_count(const WeftStringPool *self);

/* The pool as bytes that WeftStrings reads in place. @out must be aligned to four bytes. */
gsize weft_string_pool_get_packed_size(const WeftStringPool *self);
void weft_string_pool_pack(const WeftStringPool *self, guint8 *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftStringPool, weft_string_pool_free)

/* A packed pool. */
typedef struct {
    guint32 count;
    const guint32 *offsets;
    const char *text;
} WeftStrings;

WeftStrings weft_strings_at(const guint8 *packed);

static inline const char *
weft_strings_get(const WeftStrings *self, guint64 id)
{
    return id < self->count ? self->text + self->offsets[id] : "";
}
