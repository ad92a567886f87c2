/* folded-reader.h: folded stacks, as flamegraph.pl reads them: "main;parse;read 12". Each line is a sample. */
#pragma once

#include "reader.h"
#include "text-input.h"

extern const WeftReader weft_folded_reader;

/* Whether every line is a stack, and the commas that would make them a table seem to be in the functions' names. */
gboolean weft_folded_is_no_table(const WeftFileHead *head);

/* Takes @input. */
gboolean weft_folded_import(WeftTextInput *input, const WeftReadOptions *options, WeftBlockWriter *out, GError **error);
