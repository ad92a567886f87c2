/* workspace-file.h: workspaces on the disk: NAME.weft, and the automatic ones in the user's state folder. */
#pragma once

#include "workspace.h"

#define WEFT_WORKSPACE_SUFFIX ".weft"

/* It goes by the name alone. */
gboolean weft_path_is_workspace(const char *path);

WeftWorkspace *weft_workspace_read(const char *path, GError **error);

/* What @paths (NULL-terminated) come to, which may be traces and workspaces. It has a name only if they are one
 * workspace. */
WeftWorkspace *weft_workspace_gather(const char *const *paths, GError **error);

/* Fails, naming the first, if a trace of a workspace that was read from @name is not there. */
gboolean weft_workspace_check_traces(const WeftWorkspace *self, const char *name, GError **error);

/* The file that keeps it while it has no name. That goes by its traces, and need not exist. */
char *weft_workspace_dup_automatic_path(const WeftWorkspace *self);

/* Writes it atomically to its file, or else its automatic one. A file that cannot be read is never replaced.
 *
 * With @earlier, only what has changed since then is put into the file, so what others have saved meanwhile stays. */
gboolean weft_workspace_save(const WeftWorkspace *self, const WeftWorkspace *earlier, GError **error);
