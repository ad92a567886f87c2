/* nameless-file.h: files that get a name only once they are whole, so that a killed process leaves nothing behind. */
#pragma once

#include <glib.h>

/* An empty file in @folder, open for reading and writing. -1 if it cannot be made, as on some file systems. */
int weft_nameless_file_open(const char *folder, guint mode);

/* Sets errno if it fails: EEXIST if @path is taken. */
gboolean weft_nameless_file_link(int fd, const char *path);
