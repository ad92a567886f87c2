/* section-stack.h: shares its height among sections. Dragging a title moves its section, and dragging the rest of a
 * heading resizes those on either side. */
#pragma once

#include "section.h"

#define WEFT_TYPE_SECTION_STACK (weft_section_stack_get_type())
G_DECLARE_FINAL_TYPE(WeftSectionStack, weft_section_stack, WEFT, SECTION_STACK, GtkWidget)

GtkWidget *weft_section_stack_new(WeftViewpoint *viewpoint);

/* The one with the focus, else the one that takes the spare room; or NULL. */
WeftSection *weft_section_stack_get_current(WeftSectionStack *self);

/* The nearest that shows above (-1) or below (1) @section, or NULL. */
WeftSection *weft_section_stack_get_neighbour(WeftSection *section, int direction);
