/* log-sources.h: logs lie among other files and name no boot, so what is around them decides their place. */
#pragma once

#include "reader.h"

/* Removes from @sources the logs that @paths do not ask for, and gives the others the host of the trace beside them. */
void weft_log_sources_settle(GPtrArray *sources, const char *const *paths);
