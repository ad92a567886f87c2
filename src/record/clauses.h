/* clauses.h: a filter as alternatives, each of tests that must all hold. That is the shape of a tracer's rules. */
#pragma once

#include "filter-tree.h"

#define WEFT_MAX_CLAUSES 32

typedef struct {
    const WeftTest *test;
    gboolean is_negated;
} WeftTerm;

/* Of GArray of WeftTerm, which borrow from @filter. That may be NULL, which like a blank one gives one empty clause.
 * NULL if there would be more than WEFT_MAX_CLAUSES. */
GPtrArray *weft_filter_dup_clauses(const WeftFilter *filter);

/* As it was typed in @filter. */
char *weft_term_dup_text(const WeftTerm *self, const WeftFilter *filter);
