/* command-palette.h: finds any command, view or table by a few of its letters. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

/* @viewpoint may be NULL. */
void weft_command_palette_show(GtkWidget *window, WeftViewpoint *viewpoint);
