/* results.h: all that one run of an analysis wrote, or had written when it was asked. Immutable. */
#pragma once

#include "block-file.h"
#include "history.h"

typedef struct WeftLinks WeftLinks;
typedef struct WeftSegments WeftSegments;

WeftResults *weft_results_new(WeftBlockFile *file, const WeftSchema *schema, GError **error);
WeftResults *weft_results_ref(WeftResults *self);
void weft_results_unref(WeftResults *self);

const WeftHistory *weft_results_get_history(const WeftResults *self);
const WeftLinks *weft_results_get_links(const WeftResults *self);
const WeftSegments *weft_results_get_segments(const WeftResults *self);
const WeftStrings *weft_results_get_strings(const WeftResults *self);

/* One of the analysis's own arrays of records, for facts that are learned late. Aligned to eight bytes. */
const guint8 *weft_results_get_records(const WeftResults *self, guint id, gsize *size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftResults, weft_results_unref)
