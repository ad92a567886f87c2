/* babeltrace-reader.h: libbabeltrace2 as the second reader of CTF 1.8. It takes the sources that the first finds. */
#pragma once

#include "reader.h"

extern const WeftReader weft_babeltrace_reader;
