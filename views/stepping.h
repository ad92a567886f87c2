/* stepping.h: moves a view model from one match of a filter to the next. @direction is 1 or -1. */
#pragma once

#include "scene.h"
#include "sifting.h"
#include "view-model.h"

typedef enum {
    WEFT_STEPPED,
    WEFT_STEPPED_ROUND, /* past the end, to the other one */
    WEFT_NOTHING_TO_STEP_TO,
} WeftStep;

/* Goes by events from an event, and else by intervals where any match: those of the selected row's timeline, or of the
 * one that has the most. @sifting is of @scene. */
WeftStep weft_go_by_match(WeftViewModel *model, const WeftScene *scene, const WeftSifting *sifting, int direction);

/* The row among all events at which a search for the next one starts, or before which one for the previous does. */
guint64 weft_view_model_find_search_start(const WeftViewModel *self, const WeftScene *scene, int direction);
