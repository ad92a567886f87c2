/* compare-actions.h: the actions "compare.*", and the widgets that come and go with a comparison. */
#pragma once

#include "drawer.h"
#include "run-pair.h"

/* The other run goes in the empty end of @runs, whose start is the first run's views. */
void weft_compare_actions_attach(GtkWidget *workbench, WeftRunPair *pair, GtkPaned *runs, WeftDrawer *drawer);
