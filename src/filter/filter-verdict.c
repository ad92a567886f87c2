#include "filter-verdict.h"

#include "units.h"

#include <glib/gi18n.h>
#include <math.h>

WeftIntegerRange
weft_test_get_integers(const WeftTest *test, const WeftLiteral *literal, WeftFilterKind kind)
{
    const WeftNumberRange *number = kind == WEFT_FILTER_TIME ? literal->time : literal->number;

    if (number == NULL || test->kind == WEFT_TEST_CONTAINS)
        return (WeftIntegerRange){1, 0};
    switch (test->kind) {
    case WEFT_TEST_LESS:
        return (WeftIntegerRange){-WEFT_WIDE_LIMIT, number->low.ceiling - 1};
    case WEFT_TEST_AT_MOST:
        return (WeftIntegerRange){-WEFT_WIDE_LIMIT, number->low.floor};
    case WEFT_TEST_GREATER:
        return (WeftIntegerRange){number->low.floor + 1, WEFT_WIDE_LIMIT};
    case WEFT_TEST_AT_LEAST:
        return (WeftIntegerRange){number->low.ceiling, WEFT_WIDE_LIMIT};
    default:
        return (WeftIntegerRange){number->low.ceiling, number->high.floor};
    }
}

/* So that 0.1 equals a float that is shown as 0.1. */
static WeftNumber
round_for(WeftNumber number, WeftFilterKind kind)
{
    if (kind == WEFT_FILTER_FLOAT && fabs(number.below) <= FLT_MAX)
        number.below = number.above = (float)number.below;
    return number;
}

WeftRealRange
weft_test_get_reals(const WeftTest *test, const WeftLiteral *literal, WeftFilterKind kind)
{
    if (literal->number == NULL || test->kind == WEFT_TEST_CONTAINS)
        return (WeftRealRange){1, 0};

    WeftNumber low = round_for(literal->number->low, kind);

    switch (test->kind) {
    case WEFT_TEST_LESS:
        return (WeftRealRange){-INFINITY, nextafter(low.above, -INFINITY)};
    case WEFT_TEST_AT_MOST:
        return (WeftRealRange){-INFINITY, low.below};
    case WEFT_TEST_GREATER:
        return (WeftRealRange){nextafter(low.below, INFINITY), INFINITY};
    case WEFT_TEST_AT_LEAST:
        return (WeftRealRange){low.above, INFINITY};
    default:
        return (WeftRealRange){low.above, round_for(literal->number->high, kind).below};
    }
}

static gboolean
is_found_in(const WeftTest *test, const char *text, WeftRegexRunner *runner)
{
    if (test->regex != NULL)
        return weft_regex_runner_find(runner, test->regex, text);
    return strstr(text, test->literals->text) != NULL;
}

gboolean
weft_test_picks_label(const WeftTest *test, const char *label, WeftRegexRunner *runner)
{
    if (test->has_mask || weft_test_is_ordering(test))
        return FALSE;
    if (test->kind >= WEFT_TEST_CONTAINS)
        return is_found_in(test, label, runner);
    for (guint i = 0; i < test->n_literals; i++) {
        if (weft_literal_fits(&test->literals[i], label))
            return TRUE;
    }
    return FALSE;
}

const WeftFilterLabel *
weft_filter_field_get_labels(const WeftFilterField *field, guint *n_labels)
{
    static const WeftFilterLabel truths[] = {{"true", {1, 1}}, {"false", {0, 0}}, {"yes", {1, 1}}, {"no", {0, 0}}};

    *n_labels = field->kind == WEFT_FILTER_BOOLEAN ? G_N_ELEMENTS(truths) : field->n_labels;
    return field->kind == WEFT_FILTER_BOOLEAN ? truths : field->labels;
}

/* Text that reads as a number is one to a number that is not in quotes. */
static gboolean
equals_text(const WeftLiteral *literal, const char *text)
{
    WeftNumber number;

    if (literal->number == NULL || literal->is_quoted)
        return weft_literal_fits(literal, text);
    return weft_number_parse(text, &number) && weft_number_compare(&number, &literal->number->low) >= 0 &&
           weft_number_compare(&number, &literal->number->high) <= 0;
}

static gboolean
is_in_order(const WeftTest *test, const char *text)
{
    const WeftLiteral *literal = test->literals;
    gboolean is_numeric = literal->number != NULL && !literal->is_quoted;
    WeftNumber number;

    if (is_numeric && !weft_number_parse(text, &number))
        return FALSE;

    int order = is_numeric ? weft_number_compare(&number, &literal->number->low) : strcmp(text, literal->text);

    if (order == 0)
        return test->kind == WEFT_TEST_AT_MOST || test->kind == WEFT_TEST_AT_LEAST;
    return (order < 0) == (test->kind == WEFT_TEST_LESS || test->kind == WEFT_TEST_AT_MOST);
}

gboolean
weft_test_passes_text(const WeftTest *test, const char *text, WeftRegexRunner *runner)
{
    if (test->kind == WEFT_TEST_PRESENT || test->has_mask)
        return !test->has_mask;
    if (test->kind >= WEFT_TEST_CONTAINS)
        return is_found_in(test, text, runner);
    if (weft_test_is_ordering(test))
        return is_in_order(test, text);
    for (guint i = 0; i < test->n_literals; i++) {
        if (equals_text(&test->literals[i], text))
            return test->kind == WEFT_TEST_EQUAL;
    }
    return test->kind == WEFT_TEST_NOT_EQUAL;
}

static gboolean
picks_real(const WeftTest *test, WeftFilterKind kind, guint64 cell, WeftRegexRunner *runner)
{
    double real;

    memcpy(&real, &cell, sizeof real);
    for (guint i = 0; i < test->n_literals; i++) {
        WeftRealRange range = weft_test_get_reals(test, &test->literals[i], kind);

        if (real >= range.low && real <= range.high)
            return TRUE;
    }
    if (!weft_test_reads_digits(test))
        return FALSE;

    g_autoptr(GString) digits = g_string_new(NULL);

    weft_append_real(digits, real, kind == WEFT_FILTER_FLOAT);
    return is_found_in(test, digits->str, runner);
}

static gboolean
picks_by_label(const WeftTest *test, const WeftFilterField *field, guint64 cell, WeftRegexRunner *runner)
{
    guint n_labels;
    const WeftFilterLabel *labels = weft_filter_field_get_labels(field, &n_labels);

    if (field->kind == WEFT_FILTER_BOOLEAN && test->kind == WEFT_TEST_SEARCH)
        return FALSE;
    for (guint i = 0; i < n_labels; i++) {
        WeftFilterBounds bounds = labels[i].bounds;
        gboolean applies = field->is_bit_map ? (cell & bounds.low) != 0 : cell - bounds.low <= bounds.high - bounds.low;

        if (applies && weft_test_picks_label(test, labels[i].text, runner))
            return TRUE;
    }
    return FALSE;
}

static gboolean
picks_integer(const WeftTest *test, const WeftFilterField *field, guint64 cell, WeftRegexRunner *runner)
{
    gboolean is_signed = weft_filter_kind_is_signed(field->kind);
    WeftWide value = test->has_mask ? cell & test->mask : is_signed ? (WeftWide)(gint64)cell : cell;
    char digits[24];

    for (guint i = 0; i < test->n_literals; i++) {
        WeftIntegerRange range = weft_test_get_integers(test, &test->literals[i], field->kind);

        if (value >= range.low && value <= range.high)
            return TRUE;
    }
    if (picks_by_label(test, field, cell, runner))
        return TRUE;
    if (!weft_test_reads_digits(test))
        return FALSE;
    if (field->is_hexadecimal)
        g_snprintf(digits, sizeof digits, "0x%" G_GINT64_MODIFIER "x", cell);
    else
        g_snprintf(digits, sizeof digits, "%s%" G_GUINT64_FORMAT, value < 0 ? "-" : "", (guint64)ABS(value));
    return is_found_in(test, digits, runner);
}

gboolean
weft_test_passes_number(const WeftTest *test, const WeftFilterField *field, guint64 cell, WeftRegexRunner *runner)
{
    gboolean is_negated = test->kind == WEFT_TEST_NOT_EQUAL;

    if (test->kind == WEFT_TEST_PRESENT)
        return TRUE;
    if (weft_filter_kind_is_real(field->kind))
        return !test->has_mask && picks_real(test, field->kind, cell, runner) != is_negated;
    return picks_integer(test, field, cell, runner) != is_negated;
}

gboolean
weft_filter_check_runner(const WeftFilter *filter, const WeftRegexRunner *runner, GError **error)
{
    const WeftRegex *runaway = weft_regex_runner_get_runaway(runner);

    for (guint i = 0; runaway != NULL && i < filter->tests->len; i++) {
        const WeftTest *test = filter->tests->pdata[i];

        if (test->regex == runaway) {
            WeftFilterSpan span = test->literals->span;

            return weft_filter_fail(span, NULL, error,
                                    _("the regular expression %.*s takes too long; avoid repeating a repetition"),
                                    (int)(span.end - span.start), filter->text + span.start);
        }
    }
    return TRUE;
}
