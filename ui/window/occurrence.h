/* occurrence.h: what a table or a plot says of the segment that it has just gone to, for the details panel. */
#pragma once

#include "description.h"
#include "viewpoint.h"

/* Takes @description. Call it before the viewpoint goes to @span. */
void weft_viewpoint_take_occurrence(WeftViewpoint *self, WeftRange span, WeftDescription *description);

/* If the model is still at that segment, puts its title and facts at the head of @description. */
void weft_viewpoint_tell_occurrence(WeftViewpoint *self, WeftDescription *description);
