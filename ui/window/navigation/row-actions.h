/* row-actions.h: the actions that pin, hide, fold and sort the rows of timelines. */
#pragma once

#include "viewpoint.h"

void weft_row_actions_add(GActionMap *actions, WeftViewpoint *viewpoint);
