/* paths.h: what the text of a path tells. */
#pragma once

#include <glib.h>
#include <string.h>

/* How near two files are in the tree of folders. */
static inline guint
weft_paths_count_common_folders(const char *a, const char *b)
{
    guint count = 0;

    for (; *a != '\0' && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

/* What follows the last dot, in small letters; "" if there is no dot or @path is NULL. */
static inline char *
weft_path_dup_ending(const char *path)
{
    const char *dot = path != NULL ? strrchr(path, '.') : NULL;

    return g_ascii_strdown(dot != NULL ? dot + 1 : "", -1);
}

/* @ending is as that gives it: "xml". */
static inline gboolean
weft_path_has_ending(const char *path, const char *ending)
{
    g_autofree char *own = weft_path_dup_ending(path);

    return g_str_equal(own, ending);
}
