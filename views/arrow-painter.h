/* arrow-painter.h: the focused thread's arrows, merged where dense; with no focus, all arrows if they are few,
 * and else the forks. */
#pragma once

#include "timeline-painter.h"

void weft_paint_arrows(WeftCanvas *canvas, const WeftTimelineFrame *frame);
