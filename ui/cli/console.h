/* console.h: what goes to standard error: warnings, errors and progress. */
#pragma once

#include "loader.h"

/* Each makes @message printable. */
void weft_console_warn(const char *message);
void weft_console_fail(const char *message);

/* Replaces the last such line, on a terminal only. "" erases it. */
void weft_console_show_status(const char *text);

/* One line that is redrawn in place, on a terminal only, once a load has taken long enough to notice. */
typedef struct {
    gint64 due_us;
    gboolean is_shown;
    gboolean is_writing;
    void (*usual_handler)(int number); /* of Ctrl+C */
} WeftProgressLine;

/* Makes @request report to @self. */
void weft_progress_line_attach(WeftProgressLine *self, WeftLoadRequest *request);
void weft_progress_line_show_writing(WeftProgressLine *self, double fraction);
void weft_progress_line_erase(WeftProgressLine *self);
