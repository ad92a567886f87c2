/* regular-file.h: opens paths that a trace or a binary chose. */
#pragma once

#include <glib.h>

/* A descriptor for reading, or -1 with errno set. FIFOs and devices are not opened, and give EINVAL. */
int weft_regular_file_open(const char *path);

/* Its text up to the first NUL, where it stops reading; as UTF-8 with no mark. Fails past 1 GiB. */
char *weft_regular_file_read_text(const char *path, GError **error);

/* Where @path leads if @root is taken for "/": neither ".." nor a symbolic link leaves @root. */
char *weft_path_dup_in_root(const char *root, const char *path);
