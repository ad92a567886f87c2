/* nearest.h: finds the name that a mistyped one was meant to be. */
#pragma once

#include <glib.h>

/* Which of @names (NULL-terminated) was probably meant by @typed, or NULL. */
const char *weft_find_nearest(const char *typed, const char *const *names);
