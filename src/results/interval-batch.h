/* interval-batch.h: reads intervals by the dozen, for walks over millions of them. */
#pragma once

#include "history.h"

/* The next intervals of the states that @states has a bit for, at most @room of them. Returns how many: none only at
 * the end. */
guint weft_interval_iter_read(WeftIntervalIter *self, guint states, WeftInterval *intervals, guint room);

/* Before a walk over all of @attribute. One among very many has a few intervals in each slice, and a walk would wait
 * for the memory at each; this waits for them together. */
void weft_history_prefetch(const WeftHistory *self, WeftAttribute attribute);

/* How many intervals overlap @range. It reads none of them. */
guint64 weft_history_count(const WeftHistory *self, WeftAttribute attribute, WeftRange range);
