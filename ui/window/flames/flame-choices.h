/* flame-choices.h: a drop-down list for each setting of a flame graph that has a few values. */
#pragma once

#include "output-settings.h"

#include <gtk/gtk.h>

/* Fills the empty @box. @on_change is called with @owner, which outlives @box, when the user chooses. */
void weft_flame_choices_fill(GtkBox *box, const WeftOutput *output, GCallback on_change, GObject *owner);

/* Offers what @experiment has, and hides the lists that leave no choice. */
void weft_flame_choices_update(GtkBox *box, const WeftOutput *output, const WeftExperiment *experiment, GObject *owner);

/* Those that are not at their default. */
GHashTable *weft_flame_choices_dup_settings(GtkBox *box, const WeftOutput *output);
