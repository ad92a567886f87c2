/* flow-arrows.h: flows as arrows between the rows of the flame chart. */
#pragma once

#include "stack-set.h"
#include "timeline.h"

/* Adds those of @part that cross @range, unless they are more than @limit. @first_rows has, by a stack's folder, the
 * row of its first level, or WEFT_NO_ROW. */
void weft_flow_arrows_add(GArray *arrows, const WeftTimeline *timeline, const WeftStackPart *part,
                          const guint *first_rows, WeftRange range, guint limit);
