/* path-timeline.h: what a view asks of the timeline of a critical path. */
#pragma once

#include "timeline.h"

/* Whose path it is; for a request, the first of its threads. WEFT_NO_THREAD if it has none. */
WeftThreadId weft_path_timeline_get_thread(const WeftTimeline *timeline);

/* The row that holds most of the path. WEFT_NO_ROW for an empty path, or a timeline of another kind. */
guint weft_path_timeline_find_main_row(const WeftTimeline *timeline);
