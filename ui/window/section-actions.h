/* section-actions.h: the "section" actions, which arrange the current section of a stack. */
#pragma once

#include "section-stack.h"

/* Gives them to @ancestor: move-up, move-down, maximize, close and reset. */
void weft_section_actions_lend(WeftSectionStack *stack, WeftViewpoint *viewpoint, GtkWidget *ancestor);
