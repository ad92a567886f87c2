/* log-dialog.h: asks how a log is to be read, and passes that to "workspace.set-log". */
#pragma once

#include "document.h"

#include <adwaita.h>

#define WEFT_TYPE_LOG_DIALOG (weft_log_dialog_get_type())
G_DECLARE_FINAL_TYPE(WeftLogDialog, weft_log_dialog, WEFT, LOG_DIALOG, AdwWindow)

/* @path need not be among the traces of @document yet. */
WeftLogDialog *weft_log_dialog_new(GtkWindow *parent, WeftDocument *document, const char *path);

/* Follows the document that loads with what was applied. If that cannot read the log, it shows why and returns TRUE. */
gboolean weft_log_dialog_show_failure(WeftLogDialog *self, WeftDocument *next);

/* Whether @trace is read as a log, and so has such settings. */
gboolean weft_trace_is_log(const WeftTrace *trace);
