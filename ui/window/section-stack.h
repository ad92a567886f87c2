/* section-stack.h: shares its height among sections. Dragging a heading resizes those on either side. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_SECTION_STACK (weft_section_stack_get_type())
G_DECLARE_FINAL_TYPE(WeftSectionStack, weft_section_stack, WEFT, SECTION_STACK, GtkWidget)

GtkWidget *weft_section_stack_new(WeftViewpoint *viewpoint);
