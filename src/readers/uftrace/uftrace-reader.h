/* uftrace-reader.h: the folder that `uftrace record` writes. */
#pragma once

#include "reader.h"

extern const WeftReader weft_uftrace_reader;
