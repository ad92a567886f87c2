/* order.h: the pieces of comparison functions. */
#pragma once

#include <glib.h>
#include <string.h>

/* -1, 0 or 1. It reads each argument twice. */
#define WEFT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* For arrays of strings: by their bytes. */
static inline int
weft_compare_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Likewise, but as people do: "chan_2" before "chan_10". */
static inline int
weft_compare_names(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}
