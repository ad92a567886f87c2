/* user-file.h: one change to a file of the user's own work, from reading it to replacing it. */
#pragma once

#include <glib.h>

typedef struct WeftUserFile WeftUserFile;

/* With links followed, so that ".." means the same as to the kernel, and saving does not replace a link. The file need
 * not be there. */
char *weft_path_dup_real(const char *path);

/* Until it is freed, other threads and other Wefts that would change a file in the same folder wait. @is_private is
 * for Weft's own folders, which are made if need be. */
WeftUserFile *weft_user_file_lock(const char *path, gboolean is_private, GError **error);
void weft_user_file_free(WeftUserFile *self);

/* Atomically, and with the permissions that it had. Fails if it is read-only. */
gboolean weft_user_file_replace(WeftUserFile *self, const char *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftUserFile, weft_user_file_free)
