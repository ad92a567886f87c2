#include "filter-step.h"
#include "filter-verdict.h"
#include "order.h"

#include <math.h>

static void
add_bounds(GArray *bounds, guint64 low, guint64 high)
{
    g_array_append_vals(bounds, &(WeftFilterBounds){low, high}, 1);
}

static void
add_integers(GArray *bounds, WeftIntegerRange range, gboolean is_signed)
{
    WeftWide low = MAX(range.low, is_signed ? G_MININT64 : 0);
    WeftWide high = MIN(range.high, is_signed ? (WeftWide)G_MAXINT64 : (WeftWide)G_MAXUINT64);

    if (low <= high)
        add_bounds(bounds, (guint64)low, (guint64)high);
}

static guint64
bits_of(double real)
{
    guint64 bits;

    memcpy(&bits, &real, sizeof bits);
    return bits;
}

/* The bits of doubles of one sign rise with their size, so they are scanned as integers. */
static void
add_reals(GArray *bounds, WeftRealRange range)
{
    if (range.low > range.high)
        return;
    if (range.high >= 0)
        add_bounds(bounds, bits_of(range.low > 0 ? range.low : 0.0), bits_of(fabs(range.high)));
    if (range.low <= 0)
        add_bounds(bounds, bits_of(range.high < 0 ? range.high : -0.0), bits_of(-fabs(range.low)));
}

static int
compare_bounds(gconstpointer a, gconstpointer b)
{
    guint64 left = ((const WeftFilterBounds *)a)->low;
    guint64 right = ((const WeftFilterBounds *)b)->low;

    return WEFT_COMPARE(left, right);
}

/* Each costs a pass, so (1, 2, 3) becomes 1..3. */
static void
join_neighbours(GArray *bounds)
{
    WeftFilterBounds *all = (WeftFilterBounds *)bounds->data;
    guint count = 0;

    g_array_sort(bounds, compare_bounds);
    for (guint i = 0; i < bounds->len; i++) {
        WeftFilterBounds *last = count > 0 ? &all[count - 1] : NULL;
        gboolean is_joinable = last != NULL && last->low <= last->high && all[i].low <= all[i].high;

        if (is_joinable && (all[i].low <= last->high || all[i].low - 1 == last->high))
            last->high = MAX(last->high, all[i].high);
        else
            all[count++] = all[i];
    }
    g_array_set_size(bounds, count);
}

void
weft_test_list_bounds(const WeftTest *test, const WeftFilterField *field, WeftRegexRunner *runner, GArray *bounds)
{
    gboolean is_signed = weft_filter_kind_is_signed(field->kind) && !test->has_mask;
    guint n_labels;
    const WeftFilterLabel *labels = weft_filter_field_get_labels(field, &n_labels);

    for (guint i = 0; i < test->n_literals; i++) {
        if (weft_filter_kind_is_real(field->kind))
            add_reals(bounds, weft_test_get_reals(test, &test->literals[i], field->kind));
        else
            add_integers(bounds, weft_test_get_integers(test, &test->literals[i], field->kind), is_signed);
    }
    if (field->kind == WEFT_FILTER_BOOLEAN && test->kind == WEFT_TEST_SEARCH)
        n_labels = 0;
    for (guint i = 0; i < n_labels; i++) {
        if (weft_test_picks_label(test, labels[i].text, runner))
            g_array_append_val(bounds, labels[i].bounds);
    }
    join_neighbours(bounds);
}
