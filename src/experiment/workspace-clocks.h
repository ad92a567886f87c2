/* workspace-clocks.h: what a workspace says about putting its hosts on one clock. */
#pragma once

#include "loader.h"
#include "workspace.h"

/* WEFT_SYNC_AUTO until the user has chosen. The texts are borrowed. */
WeftSyncChoice weft_workspace_get_sync(const WeftWorkspace *self);

/* Without a reference or guests in @choice, those that were chosen earlier stay. */
void weft_workspace_set_sync(WeftWorkspace *self, WeftSyncChoice choice);

/* @after has hosts of @before on other clocks. The place goes along with the host of the selected row or thread. What
 * names no host goes along if it lies in the traces of only one. */
void weft_workspace_follow_clocks(WeftWorkspace *self, const WeftExperiment *before, const WeftExperiment *after);
