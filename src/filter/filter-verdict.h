/* filter-verdict.h: what one test makes of one value. This is the meaning of the language; scans only do it faster. */
#pragma once

#include "filter-source.h"
#include "filter-tree.h"

/* Inclusive, and empty if @low is above @high. */
typedef struct {
    WeftWide low, high;
} WeftIntegerRange;

typedef struct {
    double low, high;
} WeftRealRange;

/* The values of a field of @kind that pass @test by way of @literal; for "!=", those that fail. */
WeftIntegerRange weft_test_get_integers(const WeftTest *test, const WeftLiteral *literal, WeftFilterKind kind);
WeftRealRange weft_test_get_reals(const WeftTest *test, const WeftLiteral *literal, WeftFilterKind kind);

/* Whether values with that label pass; for "!=", fail. */
gboolean weft_test_picks_label(const WeftTest *test, const char *label, WeftRegexRunner *runner);

/* A boolean's are true, false, yes and no. */
const WeftFilterLabel *weft_filter_field_get_labels(const WeftFilterField *field, guint *n_labels);

gboolean weft_test_passes_text(const WeftTest *test, const char *text, WeftRegexRunner *runner);

/* @cell is as in the column of @field. */
gboolean weft_test_passes_number(const WeftTest *test, const WeftFilterField *field, guint64 cell,
                                 WeftRegexRunner *runner);

/* Fails, naming the expression, if @runner has given up on one of @filter's. */
gboolean weft_filter_check_runner(const WeftFilter *filter, const WeftRegexRunner *runner, GError **error);

static inline gboolean
weft_filter_kind_is_real(WeftFilterKind kind)
{
    return kind == WEFT_FILTER_DOUBLE || kind == WEFT_FILTER_FLOAT;
}

static inline gboolean
weft_filter_kind_is_signed(WeftFilterKind kind)
{
    return kind == WEFT_FILTER_SIGNED || kind == WEFT_FILTER_TIME;
}

static inline gboolean
weft_test_is_ordering(const WeftTest *test)
{
    return test->kind >= WEFT_TEST_LESS && test->kind <= WEFT_TEST_AT_LEAST;
}

/* Whether it reads a number as the text that it is shown as. */
static inline gboolean
weft_test_reads_digits(const WeftTest *test)
{
    return test->kind == WEFT_TEST_CONTAINS || test->kind == WEFT_TEST_MATCHES;
}
