/* dat-reader.h: what trace-cmd records. */
#pragma once

#include "input-file.h"
#include "reader.h"

extern const WeftReader weft_trace_dat_reader;

gboolean weft_dat_import(const WeftInputFile *input, const WeftReadOptions *options, WeftBlockWriter *out,
                         GError **error);
