/* row-key.h: the key of a timeline's row that takes more than 64 bits to name. */
#pragma once

#include <glib.h>

/* Never 0, which stands for no row. */
static inline guint64
weft_row_key_mix(const guint64 *parts, guint n_parts)
{
    guint64 key = 0;

    for (guint i = 0; i < n_parts; i++)
        key = ((key ^ key >> 29) + parts[i] + 1) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return key >> 2 | 1;
}
