/* file-set.h: files and folders, each the same by whatever path or link it is reached. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

typedef struct WeftFileSet WeftFileSet;

WeftFileSet *weft_file_set_new(void);
void weft_file_set_free(WeftFileSet *self);

/* FALSE if it was there already. */
gboolean weft_file_set_add_status(WeftFileSet *self, const struct stat *status);

/* A path that leads nowhere is never in it. */
void weft_file_set_add(WeftFileSet *self, const char *path);
gboolean weft_file_set_contains(const WeftFileSet *self, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFileSet, weft_file_set_free)
