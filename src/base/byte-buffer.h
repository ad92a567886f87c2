/* byte-buffer.h: growing bytes with no call for each addition. Starts zeroed, and keeps its memory when emptied. */
#pragma once

#include <glib.h>

typedef struct {
    guint8 *bytes;
    gsize size;
    gsize capacity;
} WeftByteBuffer;

/* Room for @size more bytes, which count only once the caller has added to the size. */
static inline guint8 *
weft_byte_buffer_reserve(WeftByteBuffer *self, gsize size)
{
    if (G_UNLIKELY(self->size + size > self->capacity || self->bytes == NULL)) {
        self->capacity = MAX(self->size + size, MAX(2 * self->capacity, 256));
        self->bytes = g_realloc(self->bytes, self->capacity);
    }
    return self->bytes + self->size;
}

static inline void
weft_byte_buffer_append(WeftByteBuffer *self, gconstpointer bytes, gsize size)
{
    guint8 *room = weft_byte_buffer_reserve(self, size);

    if (size > 0)
        memcpy(room, bytes, size);
    self->size += size;
}

static inline void
weft_byte_buffer_clear(WeftByteBuffer *self)
{
    g_free(self->bytes);
    *self = (WeftByteBuffer){0};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftByteBuffer, weft_byte_buffer_clear)
