/* invoker.h: the user on whose behalf Weft is root, through sudo, doas or pkexec. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
    uid_t uid;
    gid_t gid;
    char *name;
    char *home;
} WeftInvoker;

/* NULL if Weft is not root, or is root on its own behalf. */
WeftInvoker *weft_invoker_find(void);
void weft_invoker_free(WeftInvoker *self);

/* Makes the user's home Weft's. GLib looks it up only once, so this must come before anything reads settings. */
void weft_invoker_adopt_home(const WeftInvoker *self);

/* Gives up root for good. */
gboolean weft_invoker_become(const WeftInvoker *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftInvoker, weft_invoker_free)
