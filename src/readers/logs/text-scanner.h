/* text-scanner.h: logs of one record a line, cut by a regular expression or written as key=value pairs. */
#pragma once

#include "line-pattern.h"

WeftLogScanner *weft_pattern_scanner_new(const char *pattern, GError **error);

/* As weft_line_pattern_new(), but it must have named groups. */
WeftLinePattern *weft_log_pattern_new(const char *pattern, GError **error);

/* The pattern of a well-known kind of log that fits @head, or NULL. */
const char *weft_log_pattern_guess(const char *head);

/* NULL unless most of @head is such pairs. */
WeftLogScanner *weft_pair_scanner_new(const char *head);

/* Adds the pairs of @text, which is terminated and is changed. Words between pairs belong to the value before them.
 * FALSE if it does not start with a pair. */
gboolean weft_log_record_add_pairs(WeftLogRecord *self, char *text);

/* The share of the lines of @head that match, or -1 for a pattern that is wrong. Those that are indented go on from the
 * line before, and do not count against it. */
double weft_log_pattern_measure_fit(const char *pattern, const char *head);
