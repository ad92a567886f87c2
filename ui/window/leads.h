/* leads.h: what the pages of the drawer ask of the viewpoint, and where their rows and frames take it. */
#pragma once

#include "export/recipe.h"
#include "output-settings.h"
#include "viewpoint.h"

/* As weft_go_to_span(), for a WEFT_LEAD_RANGE of @output. The timeline that has its row is shown and unfolded. */
void weft_viewpoint_go_to_span(WeftViewpoint *self, const WeftOutput *output, WeftLead lead, gboolean selects_all);

/* @id is as in a WeftLead. */
void weft_viewpoint_choose_function(WeftViewpoint *self, const char *id);

gboolean weft_output_is_about_function(const WeftOutput *self);

/* @output with the settings of its family, and the chosen function. */
WeftOutput *weft_viewpoint_new_output(WeftViewpoint *self, const WeftOutput *output, GCancellable *cancellable);

/* Adds the chosen function, for an output that is about one. */
void weft_recipe_add_function(WeftRecipe *self);
