/* live-wait.h: a command answers once its live sessions are over, or the user has had enough of them. */
#pragma once

#include "live-set.h"

/* Receives those of @paths that are live sessions, until they end or SIGINT or SIGTERM comes. */
void weft_live_wait(WeftLiveSet *live, const char *const *paths);
