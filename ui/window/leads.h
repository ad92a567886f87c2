/* leads.h: what the pages of the drawer ask of the viewpoint, and where their rows and frames take it. */
#pragma once

#include "export/recipe.h"
#include "job.h"
#include "output-settings.h"
#include "viewpoint.h"

/* As weft_go_to_span(), for a WEFT_LEAD_RANGE of @output. The timeline that has its row is shown and unfolded. */
void weft_viewpoint_go_to_span(WeftViewpoint *self, const WeftOutput *output, WeftLead lead, gboolean selects_all);

/* Fits a WEFT_LEAD_RANGE or a WEFT_LEAD_ROW of @output, on its thread where it has one. A selected range stays. */
void weft_viewpoint_follow_lead(WeftViewpoint *self, const WeftOutput *output, WeftLead lead);

/* To the next event of that name, going round in @range, once a job on @queue has found it. */
void weft_viewpoint_go_to_event_named(WeftViewpoint *self, WeftJobQueue *queue, const char *name, WeftRange range);

/* @id is as in a WeftLead. */
void weft_viewpoint_choose_function(WeftViewpoint *self, const char *id);

gboolean weft_output_is_about_function(const WeftOutput *self);

/* @output with the settings of its family, and the chosen function. */
WeftOutput *weft_viewpoint_new_output(WeftViewpoint *self, const WeftOutput *output, GCancellable *cancellable);

/* Adds the chosen function, for an output that is about one. */
void weft_recipe_add_function(WeftRecipe *self);
