/* key-file.h: the user's key files, which carry the version of their format. */
#pragma once

#include <glib.h>

/* With its comments; empty if there is no file. Fails unless Version under @group is from 1 to @version. A blank file
 * holds nothing that could be lost, and needs none. */
GKeyFile *weft_key_file_read(const char *path, const char *group, int version, GError **error);
