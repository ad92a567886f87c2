/* kept-comparison.h: keeps in the first run's workspace what it is compared with, and brings that back. */
#pragma once

#include "run-pair.h"

#include <gtk/gtk.h>

/* The other run starts loading once @runs has a height to share. It lasts as long as that widget. */
void weft_kept_comparison_attach(GtkWidget *runs, WeftRunPair *pair);

/* Whether what the pair does now comes from the workspace, and not from the user. */
gboolean weft_kept_comparison_is_returning(GtkWidget *runs);
