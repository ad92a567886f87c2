/* guest-choice.h: lets the user say which virtual machine a host's traces are from. */
#pragma once

#include "experiment.h"

#include <gtk/gtk.h>

/* Replaces the children of @box, which is in a popover, with a choice. FALSE if no other host runs a VM. */
gboolean weft_guest_choice_fill(GtkBox *box, const WeftExperiment *experiment, guint host);
