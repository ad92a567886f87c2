/* saved-settings.h: what the user has asked of a family of outputs, such as whose critical path. A workspace's layout
 * keeps that under the family's id. */
#pragma once

#include "keeper.h"

/* As weft_output_settings_new() makes them; empty if there are none. @layout and @family may be NULL. */
GHashTable *weft_layout_dup_settings(const WeftNode *layout, const char *family);

/* Returns whether they differ from those that were there. */
gboolean weft_keeper_set_settings(WeftKeeper *self, const char *family, GHashTable *settings);
