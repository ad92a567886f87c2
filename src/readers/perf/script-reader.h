/* script-reader.h: the text that `perf script` prints. */
#pragma once

#include "reader.h"

extern const WeftReader weft_perf_script_reader;
