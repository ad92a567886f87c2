/* filter-regex.h: regular expressions that give up rather than run away, and that take any bytes as their subject. */
#pragma once

#include <glib.h>

typedef struct WeftRegex WeftRegex;

/* On failure, sets @message, which the caller frees, and the @offset in @pattern. */
WeftRegex *weft_regex_new(const char *pattern, char **message, gsize *offset);
void weft_regex_free(WeftRegex *self);

/* What one thread needs to run any of them. */
typedef struct WeftRegexRunner WeftRegexRunner;

WeftRegexRunner *weft_regex_runner_new(void);
void weft_regex_runner_free(WeftRegexRunner *self);

/* Once it has given up, it finds nothing any more. */
gboolean weft_regex_runner_find(WeftRegexRunner *self, const WeftRegex *regex, const char *text);

/* The expression that it gave up on, or NULL. */
const WeftRegex *weft_regex_runner_get_runaway(const WeftRegexRunner *self);
