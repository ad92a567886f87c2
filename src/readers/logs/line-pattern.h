/* line-pattern.h: a regular expression that cuts a line into groups. */
#pragma once

#include "log-scanner.h"

typedef struct WeftLinePattern WeftLinePattern;

/* With @is_whole it must match all of a line, as Java's matches() has it. */
WeftLinePattern *weft_line_pattern_new(const char *pattern, gboolean is_whole, GError **error);
void weft_line_pattern_free(WeftLinePattern *self);

gboolean weft_line_pattern_has_names(const WeftLinePattern *self);

/* A match that takes too long is none. */
gboolean weft_line_pattern_match(WeftLinePattern *self, WeftSlice line);

/* Why the last line did not match; translated. */
const char *weft_line_pattern_explain_miss(const WeftLinePattern *self);

/* These are about the last match. Groups count from 1, are trimmed, and are empty if they took no part. */
WeftSlice weft_line_pattern_get_group(const WeftLinePattern *self, guint number);
void weft_line_pattern_add_named(const WeftLinePattern *self, WeftLogRecord *record);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLinePattern, weft_line_pattern_free)
