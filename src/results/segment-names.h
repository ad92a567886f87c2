/* segment-names.h: numbers the names of a set's segments as they are met, joining those that parts spell alike. */
#pragma once

#include "segment-set.h"

typedef struct {
    GPtrArray *names; /* by number; borrowed from the set */
    GHashTable *numbers;
    const WeftSegmentPart *part;
    guint32 *by_string; /* of that part: one more than the number */
} WeftSegmentNames;

WeftSegmentNames weft_segment_names_make(void);
void weft_segment_names_clear(WeftSegmentNames *self);

guint32 weft_segment_names_look_up(WeftSegmentNames *self, WeftSegmentPlace place);

/* Quick while @place stays in one part. */
static inline guint32
weft_segment_names_find(WeftSegmentNames *self, WeftSegmentPlace place)
{
    gboolean is_same_part = self->by_string != NULL && place.part == self->part;
    guint32 known = is_same_part ? self->by_string[weft_column_get(&place.slice->names, place.index)] : 0;

    return G_LIKELY(known != 0) ? known - 1 : weft_segment_names_look_up(self, place);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftSegmentNames, weft_segment_names_clear)
