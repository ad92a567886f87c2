/* time-prompt.h: asks for an instant or a range to go to. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

void weft_time_prompt_show(GtkWidget *origin, WeftViewpoint *viewpoint);
