/* workspace-actions.h: the "workspace" actions of a window: naming the workspace, and changing its traces.
 *
 * Other traces make another document, which loads behind the one that shows and then takes its place. */
#pragma once

#include "window.h"

/* @document has a keeper. */
GSimpleActionGroup *weft_workspace_actions_new(WeftWindow *window, WeftDocument *document);
