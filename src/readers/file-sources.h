/* file-sources.h: traces of one file, whose format is told by their first bytes. */
#pragma once

#include "reader.h"

/* NULL if @path is not a regular file with something in it. Both borrow @path and @settings. */
WeftFileHead *weft_file_head_read(const char *path, const char *const *settings);
WeftFileHead *weft_file_head_new(const char *path, const char *const *settings, GBytes *start);
void weft_file_head_free(WeftFileHead *self);

/* The best of @readers, which ends with NULL, if it rates the file at least @least; else NULL. */
const WeftReader *weft_file_head_choose(const WeftFileHead *self, const WeftReader *const *readers, WeftRating least);

/* Why no reader wants the regular file at @path, if that is because of its size or its shape; else NULL. */
const char *weft_file_explain_refusal(const char *path);

/* The trace in the file at @path, or NULL. */
WeftSource *weft_file_source_new(const char *path, const char *const *settings, const WeftReader *const *readers,
                                 WeftRating least);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFileHead, weft_file_head_free)
