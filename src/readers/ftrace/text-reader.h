/* text-reader.h: files of ftrace's text, plain or as Android's tools wrap it. */
#pragma once

#include "reader.h"
#include "text-input.h"

extern const WeftReader weft_ftrace_text_reader;

/* Takes @input. @machine is as `uname -m` prints it, or NULL. */
gboolean weft_ftrace_text_import(WeftTextInput *input, const char *machine, const WeftReadOptions *options,
                                 WeftBlockWriter *out, GError **error);
