/* key-file.h: the user's key files, which carry the version of their format. */
#pragma once

#include <glib.h>

/* Loads @text, which it may change, with its comments. Fails unless Version under @group is from 1 to @version. A
 * blank text holds nothing that could be lost, and needs none. */
gboolean weft_key_file_load_versioned(GKeyFile *file, char *text, const char *group, int version, GError **error);
