/* log-reader.h: logs that are no tracer's own format: JSON Lines, CSV, key=value pairs, and text cut by a pattern or by
 * a custom parser of Trace Compass. */
#pragma once

#include "reader.h"

extern const WeftReader weft_log_reader;
