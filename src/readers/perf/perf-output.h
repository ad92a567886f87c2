/* perf-output.h: what perf prints, with an end even if a damaged recording sends perf round in circles. */
#pragma once

#include "text-input.h"

/* Takes @fd. Once perf has been silent for longer than a recording of @size bytes can explain, it is killed and the
 * text ends with an error. */
WeftTextInput *weft_perf_output_open(const char *name, int fd, GPid perf, gsize size);
