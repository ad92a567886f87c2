/* census.h: finds widgets and documents that outlive their use. LeakSanitizer sees few of them, since GLib's tables
 * still point at an object that is held once too often. */
#pragma once

#include <glib.h>

/* Follows every widget that is shown from now on, with all that is in it, and every workbench's document. */
void weft_census_start(void);

/* The latest few are told with a stray. */
void weft_census_note_input(const char *input);

/* Indented, one to a line. */
char *weft_census_dup_inputs(void);

/* For when no trace is open and no work is left. Prints each object that is alive but in no window, with the input
 * after which it was last hidden, and then forgets it. Returns how many there were. */
guint weft_census_report_strays(void);

/* A line that says where the widget is whose address @message gives; or else "". */
char *weft_census_dup_ancestry(const char *message);
