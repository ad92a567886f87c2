/* jvm-import.h: turns the files of one log, oldest first, into a store. */
#pragma once

#include "reader.h"

gboolean weft_jvm_import(const WeftSource *source, const WeftReadOptions *options, const char *note,
                         WeftBlockWriter *out, GError **error);
