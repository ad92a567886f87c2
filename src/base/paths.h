/* paths.h: how near two files are in the tree of folders. */
#pragma once

#include <glib.h>

static inline guint
weft_paths_count_common_folders(const char *a, const char *b)
{
    guint count = 0;

    for (; *a != '\0' && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}
