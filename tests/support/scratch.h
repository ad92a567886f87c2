/* scratch.h: files and folders that last as long as one test. */
#pragma once

#include <glib.h>

/* The path of a new, empty folder, which goes with all that is in it when this is freed. */
typedef char WeftScratch;

WeftScratch *weft_scratch_new(void);
void weft_scratch_free(WeftScratch *self);

/* Removes @path and all that is under it. */
void weft_scratch_remove(const char *path);

/* The descriptor of an empty file that has no name. */
int weft_scratch_open_file(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftScratch, weft_scratch_free)
