/* log-sources.h: logs lie among other files and name no boot, so what is around them decides their place. */
#pragma once

#include "reader.h"

/* Removes from @sources the logs that @paths do not ask for. */
void weft_log_sources_drop_unwanted(GPtrArray *sources, const char *const *paths);

/* Gives each log the host of the trace beside it, and traces of one file the boot that others know of their host. */
void weft_log_sources_find_hosts(GPtrArray *sources, const char *const *paths);
