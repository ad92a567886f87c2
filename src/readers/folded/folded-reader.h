/* folded-reader.h: folded stacks, as flamegraph.pl reads them: "main;parse;read 12". Each line is a sample. */
#pragma once

#include "reader.h"
#include "text-input.h"

extern const WeftReader weft_folded_reader;

/* Takes @input. */
gboolean weft_folded_import(WeftTextInput *input, const WeftReadOptions *options, WeftBlockWriter *out, GError **error);
