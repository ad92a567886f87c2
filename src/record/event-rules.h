/* event-rules.h: what a tracer is told to enable, once a filter has narrowed the events that are wanted.
 *
 * The rules never lose an event that the filter picks. Where they let others through, a note says why. */
#pragma once

#include "tracer-filter.h"

/* An event is recorded if any rule takes it. */
typedef struct {
    char *pattern;    /* in the dialect's names, with "*" */
    char *expression; /* "" for none */
    char *excluded;   /* names with commas, or ""; only in user space */
} WeftEventRule;

/* Of WeftEventRule, for LTTng's @patterns; none if @filter, which may be NULL, leaves nothing. Adds sentences to
 * @notes. */
GArray *weft_event_rules_new(const GPtrArray *patterns, const WeftFilter *filter, WeftFilterDialect dialect,
                             GPtrArray *notes);

/* Whether every name that fits @inner fits @outer. */
gboolean weft_pattern_covers(const char *outer, const char *inner);
