/* arena.h: memory for many small things that all go at once. One thread at a time. */
#pragma once

#include <glib.h>

typedef struct WeftArena WeftArena;

WeftArena *weft_arena_new(void);
void weft_arena_free(WeftArena *self);

/* Zeroed, and aligned to eight bytes. */
gpointer weft_arena_alloc(WeftArena *self, gsize size);
gpointer weft_arena_copy(WeftArena *self, gconstpointer data, gsize size);
char *weft_arena_strndup(WeftArena *self, const char *text, gsize length);
char *weft_arena_strdup(WeftArena *self, const char *text);

#define weft_arena_new0(self, Type, count) ((Type *)weft_arena_alloc((self), sizeof(Type) * (count)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftArena, weft_arena_free)
