/* file-sources.h: traces of one file, whose format is told by their first bytes. */
#pragma once

#include "reader.h"

/* The trace in the file at @path, or NULL if none of @readers, which ends with NULL, rates it at least @least. */
WeftSource *weft_file_source_new(const char *path, const WeftReader *const *readers, WeftRating least);
