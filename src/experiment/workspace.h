/* workspace.h: the user's own work on an experiment. It is the JSON of docs/workspaces.md as a tree, so that members
 * which this release does not know stay where they are. Its paths are ready to open, not relative to its file. */
#pragma once

#include "experiment.h"
#include "node.h"

typedef struct {
    char *path; /* of its file; NULL while it has no name */
    WeftNode *root;
} WeftWorkspace;

WeftWorkspace *weft_workspace_new(void);
WeftWorkspace *weft_workspace_copy(const WeftWorkspace *self);
void weft_workspace_free(WeftWorkspace *self);

/* Applies what changed from @before to @after, and keeps what else @self has. @before may be NULL. */
void weft_workspace_merge(WeftWorkspace *self, const WeftWorkspace *before, const WeftWorkspace *after);

/* Adds the traces, XML files, symbols and bookmarks of @other. */
void weft_workspace_include(WeftWorkspace *self, const WeftWorkspace *other);

/* For a WeftLoadRequest. */
GStrv weft_workspace_dup_traces(const WeftWorkspace *self);
GArray *weft_workspace_dup_adjustments(const WeftWorkspace *self);

/* It also takes back what was left out at or below @path. */
void weft_workspace_add_trace(WeftWorkspace *self, const char *path);

/* In these, @path is one of its own or that of a WeftTrace that was loaded from it. */
void weft_workspace_remove_trace(WeftWorkspace *self, const char *path);
void weft_workspace_shift_trace(WeftWorkspace *self, const char *path, gint64 shift_ns);

/* Forgets its paths under which all traces of @experiment have been removed. */
void weft_workspace_drop_emptied(WeftWorkspace *self, const WeftExperiment *experiment);

/* @experiment was loaded before some shifts were changed. Bookmarks and the place go along with the traces that they
 * lie in, where those all move alike. */
void weft_workspace_follow_shifts(WeftWorkspace *self, const WeftExperiment *experiment);

/* The first of its traces that is not on the disk, or NULL. */
const char *weft_workspace_find_missing(const WeftWorkspace *self);

/* Other missing traces and files that have made the same move are found too. It looks at the disk. */
void weft_workspace_relocate(WeftWorkspace *self, const char *old_path, const char *new_path);

/* An array in order of time, or NULL. Each has a range, and may have a name and a note. */
const WeftNode *weft_workspace_get_bookmarks(const WeftWorkspace *self);

/* The one on exactly @range, or NULL. */
WeftNode *weft_workspace_find_bookmark(const WeftWorkspace *self, WeftRange range);
WeftNode *weft_workspace_add_bookmark(WeftWorkspace *self, WeftRange range);
void weft_workspace_remove_bookmark(WeftWorkspace *self, WeftNode *bookmark);
void weft_workspace_sort_bookmarks(WeftWorkspace *self);

/* By start, then by end. */
int weft_bookmark_compare_ranges(WeftRange a, WeftRange b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftWorkspace, weft_workspace_free)
