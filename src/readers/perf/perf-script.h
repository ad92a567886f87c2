/* perf-script.h: turns the lines of `perf script` into events. */
#pragma once

#include "line-reader.h"

/* Takes @input, and reads it to its end. @machine, as `uname -m` prints it, is for a text with no header; or NULL. */
void weft_perf_script_read(WeftTextInput *input, const char *machine, WeftEventSink *sink);
