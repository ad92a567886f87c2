/* filter.h: an expression in the filter language, parsed. Immutable, so any number of threads may use it. */
#pragma once

#include "errors.h"
#include "range.h"

#define WEFT_FILTER_MAX_BYTES 16384
#define WEFT_FILTER_MAX_TESTS 512
#define WEFT_FILTER_MAX_DEPTH 64

/* Bytes of a filter's text. */
typedef struct {
    gsize start;
    gsize end; /* exclusive; equal to @start where something is missing */
} WeftFilterSpan;

typedef struct WeftFilter WeftFilter;

/* Times such as +1.5s and 14:03:07 are read against @range. A blank text matches everything. Fails with
 * WEFT_ERROR_BAD_USAGE and sets @place, which may be NULL. Messages are not yet printable; see text.h. */
WeftFilter *weft_filter_new(const char *text, WeftRange range, WeftFilterSpan *place, GError **error);
WeftFilter *weft_filter_ref(WeftFilter *self);
void weft_filter_unref(WeftFilter *self);

const char *weft_filter_get_text(const WeftFilter *self);

/* Whether some test is about exactly @name. */
gboolean weft_filter_mentions(const WeftFilter *self, const char *name);

/* Likewise, or about a name that is short for it, as "dur" is for "duration_ns". */
gboolean weft_filter_may_read(const WeftFilter *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFilter, weft_filter_unref)
