/* row-numbers.h: rows and threads of a timeline as the command line names them. */
#pragma once

#include "timeline.h"

/* @rows is of guint. They are counted from 1, and runs are joined: "1-4,9". */
char *weft_row_numbers_format(const GArray *rows);

/* Of guint, each once, in the order given. */
GArray *weft_row_numbers_parse(const WeftTimeline *timeline, const char *text, GError **error);

/* The tid of the thread in @row; where several threads had it, with which of them it is: "350#2". */
char *weft_rows_dup_thread_name(const WeftTimeline *timeline, guint row);

/* As weft_rows_search(), and also for those names. */
GArray *weft_rows_find_threads(const WeftTimeline *timeline, const char *name);
