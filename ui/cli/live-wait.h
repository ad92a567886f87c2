/* live-wait.h: a command answers once its live sessions are over, or the user has had enough of them. */
#pragma once

#include "live-set.h"

/* Receives those of @paths that are live sessions, until they end or SIGINT or SIGTERM comes. */
void weft_live_wait(WeftLiveSet *live, const char *const *paths);

/* The same for @paths that are each an experiment: all are received at once, and one may fail alone. Returns a
 * WeftLiveSet for each. */
GPtrArray *weft_live_wait_apart(const GPtrArray *paths);
