/* perf-script.h: turns the lines of `perf script` into events. */
#pragma once

#include "line-reader.h"

/* Takes @input, and reads it to its end. */
void weft_perf_script_read(WeftTextInput *input, WeftEventSink *sink);
