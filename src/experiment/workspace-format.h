/* workspace-format.h: a workspace as text. Later releases may add members, but never change what one means. */
#pragma once

#include "node.h"

/* Raised only if an earlier release would go wrong by passing over what it does not know. */
#define WEFT_WORKSPACE_VERSION 1

/* The root of a workspace, with its members checked and its paths taken from @folder. Errors start with @name, and the
 * line where there is one. A newer version is WEFT_ERROR_UNSUPPORTED. A NUL follows @bytes. */
WeftNode *weft_workspace_parse(const char *bytes, gsize size, const char *name, const char *folder, GError **error);

/* With paths relative to @folder, unless that is NULL. */
char *weft_workspace_dup_text(const WeftNode *root, const char *folder);
