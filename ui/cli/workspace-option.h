/* workspace-option.h: workspaces among the traces, and --shift. */
#pragma once

#include "invocation.h"
#include "loader.h"

/* Adds the XML files and the places of symbols of the workspaces among the operands to the options. */
gboolean weft_workspace_option_expand(WeftInvocation *invocation, GError **error);

/* What to load for @paths (NULL-terminated). Sets @adjustments, @log_settings and @sync, for a WeftLoadRequest. */
GStrv weft_workspace_option_dup_traces(const WeftInvocation *invocation, const char *const *paths, GArray **adjustments,
                                       GPtrArray **log_settings, WeftSyncChoice *sync, GError **error);
