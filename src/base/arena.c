#include "arena.h"

#include <string.h>

#define SLAB_SIZE 16384

struct WeftArena {
    GPtrArray *slabs;
    guint8 *next;
    gsize left;
};

WeftArena *
weft_arena_new(void)
{
    WeftArena *self = g_new0(WeftArena, 1);

    self->slabs = g_ptr_array_new_with_free_func(g_free);
    return self;
}

void
weft_arena_free(WeftArena *self)
{
    g_ptr_array_unref(self->slabs);
    g_free(self);
}

static guint8 *
add_slab(WeftArena *self, gsize size)
{
    guint8 *slab = g_malloc0(size);

    g_ptr_array_add(self->slabs, slab);
    return slab;
}

gpointer
weft_arena_alloc(WeftArena *self, gsize size)
{
    size = (MAX(size, 1) + 7) & ~(gsize)7;
    if (size > SLAB_SIZE / 4)
        return add_slab(self, size);
    if (size > self->left) {
        self->next = add_slab(self, SLAB_SIZE);
        self->left = SLAB_SIZE;
    }
    self->next += size;
    self->left -= size;
    return self->next - size;
}

gpointer
weft_arena_copy(WeftArena *self, gconstpointer data, gsize size)
{
    gpointer copy = weft_arena_alloc(self, size);

    return size > 0 ? memcpy(copy, data, size) : copy;
}

char *
weft_arena_strndup(WeftArena *self, const char *text, gsize length)
{
    return memcpy(weft_arena_alloc(self, length + 1), text, length);
}

char *
weft_arena_strdup(WeftArena *self, const char *text)
{
    return weft_arena_strndup(self, text, strlen(text));
}
