/* machine-list.h: the hierarchy beside the fused view. What is ticked there is the window's filter. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_MACHINE_LIST (weft_machine_list_get_type())
G_DECLARE_FINAL_TYPE(WeftMachineList, weft_machine_list, WEFT, MACHINE_LIST, GtkBox)

/* It shows while that view does, and offers it where there are virtual machines. */
GtkWidget *weft_machine_list_new(WeftViewpoint *viewpoint);
