/* record-dialog.h: makes a trace with `weft record`, and opens it. */
#pragma once

#include "catalog.h"

#include <gtk/gtk.h>

/* @wanted is an output of @catalog to record for, or NULL. */
void weft_record_dialog_present(GtkWindow *window, WeftCatalog *catalog, const WeftOutput *wanted);

/* Puts what `weft record --dry-run` prints for @profile on the clipboard; FALSE if that would fail. */
gboolean weft_record_copy_commands(GtkWidget *widget, const WeftCatalog *catalog, const char *profile);
