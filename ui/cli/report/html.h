/* html.h: the pieces of a page that needs no other file. Whatever they are given stays text. */
#pragma once

#include "experiment.h"
#include "table.h"

/* Up to the start of the body, and from its end. */
void weft_html_begin(GString *out, const char *title);
void weft_html_end(GString *out);

/* @format is markup; its arguments are escaped. */
void weft_html_printf(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* @width_px is that at which it is meant to be seen. */
void weft_html_add_picture(GString *out, GBytes *png, guint width_px, const char *description);

/* The columns that people are shown, of its first @max_rows. */
void weft_html_add_table(GString *out, const WeftTable *table, const char *caption, guint max_rows,
                         const WeftExperiment *experiment);

/* Since the start of @experiment: "+1.250000 s". */
char *weft_html_dup_offset(const WeftExperiment *experiment, gint64 time_ns);
