/* kept-unfolding.h: what is unfolded beneath the threads of Control Flow. The workspace's layout says so, and each
 * scene is built to match. */
#pragma once

#include "viewpoint.h"

/* For a new scene. Not on the main thread. */
void weft_layout_unfold(const WeftNode *layout, WeftScene *scene);
gboolean weft_layout_unfolds_path(const WeftNode *layout);
gboolean weft_layout_unfolds_stacks(const WeftNode *layout);

/* Brings Control Flow into sight. */
void weft_document_reveal_threads(WeftDocument *self);

/* Returns whether that is a change. */
gboolean weft_document_unfold_path(WeftDocument *self, gboolean is_unfolded);

/* Both are about the focused thread. The first remarks on why there is nothing to unfold. */
void weft_viewpoint_toggle_stack(WeftViewpoint *self);
gboolean weft_viewpoint_has_unfolded_stack(WeftViewpoint *self);
