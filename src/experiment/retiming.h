/* retiming.h: puts traces on the clocks that synchronization chose, so that nothing after it need know of drift. */
#pragma once

#include "intake.h"
#include "synchronization.h"

/* Gives each of @inputs (of WeftInput, all settled) whose host has moved a store with other times, and another key.
 * Only the column of times is written anew, and kept in @cache. */
gboolean weft_inputs_retime(const GPtrArray *inputs, const WeftSynchronization *synchronization, WeftCache *cache,
                            GCancellable *cancellable, GError **error);
