/* filter-literal.h: a typed value, read in every way that a field might want it. */
#pragma once

#include "arena.h"
#include "filter-number.h"
#include "filter.h"

/* Inclusive. The two are the same unless it was written as LOW..HIGH. */
typedef struct {
    WeftNumber low;
    WeftNumber high;
} WeftNumberRange;

typedef struct {
    WeftFilterSpan span;
    const char *text; /* with its escapes undone */
    const char *glob; /* NULL if it has no wildcards */
    gboolean is_quoted;
    gboolean may_lack_plus;        /* as a time it is before the trace, and has a unit or a fraction, as +1.5s has */
    const WeftNumberRange *number; /* or NULL */
    const WeftNumberRange *time;   /* or NULL; it differs from @number for +1.5s and 14:03:07 */
} WeftLiteral;

/* @typed is without its quotes. @range is as for weft_filter_new(). */
WeftLiteral weft_literal_read(WeftArena *arena, const char *typed, gboolean allows_range, WeftRange range);

/* Whether @text is the literal's text, or fits its wildcards. */
gboolean weft_literal_fits(const WeftLiteral *self, const char *text);
