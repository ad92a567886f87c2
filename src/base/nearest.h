/* nearest.h: finds the name that a mistyped one was meant to be. */
#pragma once

#include <glib.h>

/* Start one as {.wanted = name}. It borrows every name. */
typedef struct {
    const char *wanted;
    const char *best; /* NULL while nothing is near enough */
    guint distance;
} WeftNearest;

void weft_nearest_offer(WeftNearest *self, const char *name);

/* "; did you mean “best”?", or the empty string. */
char *weft_nearest_dup_hint(const WeftNearest *self);

/* Which of @names (NULL-terminated) was probably meant by @typed, which may also be cut short; or NULL. */
const char *weft_find_nearest(const char *typed, const char *const *names);
