/* workspace-logs.h: how the logs of a workspace are to be read. Settings are as in log-settings.h. */
#pragma once

#include "workspace.h"

/* For a WeftLoadRequest: a GStrv for each of its traces. */
GPtrArray *weft_workspace_dup_log_settings(const WeftWorkspace *self);

/* In these, @path is one of its own, or lies in one that is an archive. Setting adds the trace if it is new. */
GStrv weft_workspace_dup_log(const WeftWorkspace *self, const char *path);
void weft_workspace_set_log(WeftWorkspace *self, const char *path, const char *const *settings);
