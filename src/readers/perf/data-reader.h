/* data-reader.h: perf.data, which the installed `perf` prints and perf-script.h then reads. */
#pragma once

#include "reader.h"

extern const WeftReader weft_perf_data_reader;
