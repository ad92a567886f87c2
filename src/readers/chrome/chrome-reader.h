/* chrome-reader.h: the JSON of Chrome's Trace Event Format, which many other programs write too. */
#pragma once

#include "input-file.h"
#include "reader.h"

extern const WeftReader weft_chrome_reader;

/* @file is UTF-8. */
gboolean weft_chrome_import(const WeftInputFile *file, const WeftReadOptions *options, WeftBlockWriter *out,
                            GError **error);
