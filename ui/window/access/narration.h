/* narration.h: timelines, charts and grids in words, for their narrators. */
#pragma once

#include "grid-painter.h"
#include "narrator.h"
#include "timeline-painter.h"

/* @view is in @scene. */
void weft_narrate_timeline(WeftNarrator *narrator, const WeftScene *scene, guint view, const WeftTimelineFrame *frame);

void weft_narrate_chart(WeftNarrator *narrator, const WeftView *view, const WeftViewModel *model);
void weft_narrate_grid(WeftNarrator *narrator, const WeftGridFrame *frame, guint64 n_rows, const char *placeholder);
