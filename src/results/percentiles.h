/* percentiles.h: exact percentiles of groups of values, by nearest rank, without keeping the values.
 *
 * Add all values, end the pass, and start again for as long as that asks: never for groups of up to a thousand, and
 * once or twice for millions. A group takes at most 8 KiB a percentile. */
#pragma once

#include <glib.h>

typedef struct WeftPercentiles WeftPercentiles;

/* It borrows @percents, each from 1 to 100. */
WeftPercentiles *weft_percentiles_new(const guint *percents, guint n_percents);
void weft_percentiles_free(WeftPercentiles *self);

/* @value is not negative. Groups are numbered from 0, and have fewer than 2³² values. */
void weft_percentiles_add(WeftPercentiles *self, guint32 group, gint64 value);

/* TRUE if it needs the same values once more. */
gboolean weft_percentiles_end_pass(WeftPercentiles *self);

/* For the percent at @index, of a group that has values. */
gint64 weft_percentiles_get(const WeftPercentiles *self, guint32 group, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPercentiles, weft_percentiles_free)
