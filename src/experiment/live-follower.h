/* live-follower.h: the part of a load that lasts as long as its live sessions do. */
#pragma once

#include "cache.h"
#include "loader.h"

/* Gives @request previews, if it wants them, until its sessions are over or one has failed. */
gboolean weft_live_follow(const WeftLoadRequest *request, WeftCache *cache, GCancellable *cancellable, GError **error);
