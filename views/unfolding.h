/* unfolding.h: Control Flow with rows of other views beneath those of their threads. */
#pragma once

#include "scene.h"

typedef struct {
    WeftTimeline *stacks;   /* that of Call Stack, or NULL */
    const GArray *row_keys; /* of the threads whose stacks to take from it, as in WeftRowChoices */
    WeftTimeline *path;     /* that of a critical path, to go beneath the thread that it is of; or NULL */
} WeftUnfolding;

/* Once, and before anyone else has @scene. What has no thread in its Control Flow is passed over. */
void weft_scene_unfold(WeftScene *scene, const WeftUnfolding *unfolding);

/* The view that a row of any @timeline was unfolded from, or NULL. Such a row is never the one that
 * weft_timeline_find_thread() gives. */
const WeftOutput *weft_row_get_lender(const WeftRow *self, const WeftTimeline *timeline);

static inline gboolean
weft_row_is_lent(const WeftRow *self, const WeftTimeline *timeline)
{
    return weft_row_get_lender(self, timeline) != NULL;
}

/* Whether @stacks, the timeline of Call Stack or NULL, has anything to unfold beneath it. */
gboolean weft_row_has_stack(const WeftRow *self, const WeftTimeline *timeline, const WeftTimeline *stacks);

/* The heading of the rows from @lender that are beneath @row, or WEFT_NO_ROW. */
guint weft_rows_find_unfolded(const WeftTimeline *timeline, guint row, const WeftOutput *lender);
