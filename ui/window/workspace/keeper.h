/* keeper.h: an open workspace. It saves itself, off the main thread, soon after each edit.
 *
 * "changed" tells of another name or trouble, and "bookmarks-changed" and "layout-changed" of what it says. "refused"
 * passes why it could not be given a name. */
#pragma once

#include "output.h"
#include "workspace.h"

#define WEFT_TYPE_KEEPER (weft_keeper_get_type())
G_DECLARE_FINAL_TYPE(WeftKeeper, weft_keeper, WEFT, KEEPER, GObject)

/* For @paths as in weft_workspace_gather(), with what was left of their last time. Not on the main thread, but the
 * keeper is then for that thread alone. */
WeftKeeper *weft_keeper_open(const char *const *paths, GError **error);

const WeftWorkspace *weft_keeper_get_workspace(WeftKeeper *self);
WeftWorkspace *weft_keeper_edit(WeftKeeper *self);

/* For after an edit that widgets must follow. */
void weft_keeper_tell_of_bookmarks(WeftKeeper *self);
void weft_keeper_tell_of_layout(WeftKeeper *self);

/* Its "layout", and in that what concerns one view or table. Those that only get may return NULL. */
const WeftNode *weft_keeper_get_layout(WeftKeeper *self);
WeftNode *weft_keeper_edit_layout(WeftKeeper *self);
const WeftNode *weft_layout_get_output(const WeftNode *layout, WeftOutputKind kind, const char *id);
WeftNode *weft_keeper_edit_output(WeftKeeper *self, WeftOutputKind kind, const char *id);

/* From now on it has a blank layout, which is not saved. The one in its file stays. */
void weft_keeper_set_layout_aside(WeftKeeper *self);

/* From now on it is kept at @path, which is replaced. If that lacks the suffix it gets it, but then replaces nothing.
 */
void weft_keeper_save_as(WeftKeeper *self, const char *path);

/* Starts saving now, if there is anything to save. That goes on even if the keeper is let go. */
void weft_keeper_flush(WeftKeeper *self);

/* Why the work is not being saved, or NULL. */
const char *weft_keeper_get_trouble(WeftKeeper *self);

/* What opens it again: its file, or else its traces. */
GStrv weft_keeper_dup_paths(WeftKeeper *self);
