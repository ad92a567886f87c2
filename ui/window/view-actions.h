/* view-actions.h: the commands that move a viewpoint, by name. Keys, menus and buttons all go through them. */
#pragma once

#include "viewpoint.h"

GSimpleActionGroup *weft_view_actions_new(WeftViewpoint *viewpoint);

/* Where a zoom by keyboard is centred, from 0 to 1: the pointer, else the selection, else the middle. */
double weft_view_state_get_anchor(const WeftViewState *self);
