/* folder-tree.h: the folders that a path stands for: all under a folder, or the one that holds a file. */
#pragma once

#include "file-set.h"
#include "reader.h"

typedef struct {
    gboolean is_folder; /* the path, that is */
    GPtrArray *folders; /* of WeftFolder */
    GPtrArray *barred;  /* a WeftSource with an error for each folder that could not be listed */
    WeftFileSet *visited;
} WeftFolderTree;

/* Fails if @path leads nowhere; @self must be cleared even then. */
gboolean weft_folder_tree_init(WeftFolderTree *self, const char *path, GError **error);
void weft_folder_tree_clear(WeftFolderTree *self);

/* The files under a folder that may be traces by themselves. Those of a CTF trace, which can be thousands, are not. */
GPtrArray *weft_folder_tree_dup_loose_files(const WeftFolderTree *self);
