/* tracer-filter.h: one test of Weft's filter language in a tracer's own. */
#pragma once

#include "clauses.h"

typedef enum {
    WEFT_DIALECT_LTTNG_KERNEL,
    WEFT_DIALECT_LTTNG_USER,
    WEFT_DIALECT_FTRACE,
} WeftFilterDialect;

/* Whether it is about the name of the event, which a tracer settles by what it enables. */
gboolean weft_term_is_of_name(const WeftTerm *self);

/* The literal as a pattern in which only "*" is special; NULL if it cannot be written so. */
const char *weft_literal_get_pattern(const WeftLiteral *self);

/* An expression that holds for the same events. If there is none, NULL and the translated @reason. @names_events is
 * whether the term's clause picks events by name. */
char *weft_term_translate(const WeftTerm *self, WeftFilterDialect dialect, gboolean names_events, const char **reason);
