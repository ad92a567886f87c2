/* progress-report.h: how `weft` tells the program that runs it how far it is: in lines on standard error. */
#pragma once

#include <glib.h>

/* Reports are only written where this is set. */
#define WEFT_PROGRESS_VARIABLE "WEFT_REPORT_PROGRESS"

typedef struct {
    gboolean is_writing; /* else it is reading */
    int permille;
} WeftProgressReport;

gboolean weft_progress_reports_are_wanted(void);
void weft_progress_report_send(WeftProgressReport report);

/* FALSE for any other line. */
gboolean weft_progress_report_parse(const char *line, WeftProgressReport *report);
