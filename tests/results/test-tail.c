#include "percentiles.h"
#include "tail.h"
#include "testing.h"

#include <math.h>

#define expect_near(value, expected, margin) assert_true(fabs((value) - (expected)) <= (margin))

static WeftTail *
measure(const gint64 *values, guint count)
{
    WeftTail *tail = weft_tail_new();

    do {
        for (guint i = 0; i < count; i++)
            weft_tail_add(tail, values[i]);
    } while (weft_tail_end_pass(tail));
    return tail;
}

WEFT_TEST(five_doublings_give_an_index_but_no_verdict)
{
    g_autoptr(WeftTail) tail = measure((const gint64[]){4, 16, 1, 8, 2}, 5);
    WeftTailFigures figures = weft_tail_get_figures(tail);
    g_autoptr(GArray) by_count = weft_tail_dup_survival(tail, FALSE);
    g_autoptr(GArray) by_weight = weft_tail_dup_survival(tail, TRUE);

    assert_int_equal(figures.p50, 4);
    expect_near(figures.mean, 6.2, 1e-6);
    expect_near(figures.top_share, 0.516, 1e-3);
    assert_int_equal(figures.k, 2);
    expect_near(figures.index, 0.96, 0.005);
    assert_false(figures.is_judged);
    expect_near(g_array_index(by_count, WeftCurvePoint, 3).x, 8, 1e-6);
    expect_near(g_array_index(by_count, WeftCurvePoint, 3).y, 0.4, 1e-6);
    expect_near(g_array_index(by_weight, WeftCurvePoint, 3).y, 24 / 31.0, 1e-6);
}

WEFT_TEST(ties_leave_the_index_undefined)
{
    g_autoptr(WeftTail) tail = measure((const gint64[]){4096, 4096, 4096, 4096, 0}, 5);

    assert_true(isnan(weft_tail_get_figures(tail).index));
}

static int
compare(gconstpointer a, gconstpointer b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static void
expect_as_sorted(double index, double scale, guint count, gboolean is_heavy)
{
    GRand *random = g_rand_new_with_seed(count);
    g_autofree gint64 *values = g_new(gint64, count);
    double total = 0, top = 0, sum = 0;

    for (guint i = 0; i < count; i++)
        values[i] = (gint64)(scale * pow(1 - g_rand_double(random), -1 / index));
    g_rand_free(random);

    g_autoptr(WeftTail) tail = measure(values, count);
    WeftTailFigures figures = weft_tail_get_figures(tail);

    qsort(values, count, sizeof *values, compare);
    for (guint i = 0; i < count; i++) {
        total += (double)values[i];
        top += i >= count - count / 100 ? (double)values[i] : 0;
        sum += i >= count - figures.k ? log((double)values[i] / (double)values[count - figures.k - 1]) : 0;
    }
    assert_int_equal(figures.p50, values[count / 2 - 1]);
    assert_int_equal(figures.p90, values[count / 10 * 9 - 1]);
    assert_int_equal(figures.p99, values[count / 100 * 99 - 1]);
    assert_int_equal(figures.max, values[count - 1]);
    expect_near(figures.top_share, top / total, 1e-6);
    expect_near(figures.index, figures.k / sum, 1e-5);
    expect_near(figures.index, index, 4 * figures.index_error);
    assert_int_equal(figures.is_heavy, is_heavy);
}

WEFT_TEST(figures_equal_those_of_the_sorted_values)
{
    expect_as_sorted(1.2, 1e12, 20000, TRUE);
    expect_as_sorted(0.8, 3, 10000, TRUE);
    expect_as_sorted(4, 1e6, 30000, FALSE);
}

/* Group i has 3^i values, and every other one is full of ties. */
WEFT_TEST(percentiles_of_groups_equal_those_of_the_sorted_values)
{
    static const guint percents[] = {1, 50, 99, 100};
    g_autoptr(WeftPercentiles) percentiles = weft_percentiles_new(percents, G_N_ELEMENTS(percents));
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);

    for (guint count = 1; count < 60000; count *= 3) {
        GArray *values = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(gint64)), count);

        for (guint i = 0; i < count; i++)
            g_array_index(values, gint64, i) = (gint64)g_rand_int_range(dice, 0, groups->len % 2 ? 3 : G_MAXINT32)
                                               << g_rand_int_range(dice, 0, 33);
        g_ptr_array_add(groups, values);
    }
    do {
        for (guint group = 0; group < groups->len; group++) {
            const GArray *values = groups->pdata[group];

            for (guint i = 0; i < values->len; i++)
                weft_percentiles_add(percentiles, 2 * group, g_array_index(values, gint64, i));
        }
    } while (weft_percentiles_end_pass(percentiles));
    for (guint group = 0; group < groups->len; group++) {
        GArray *values = groups->pdata[group];

        g_array_sort(values, compare);
        for (guint i = 0; i < G_N_ELEMENTS(percents); i++)
            assert_int_equal(weft_percentiles_get(percentiles, 2 * group, i),
                             g_array_index(values, gint64, (values->len * percents[i] + 99) / 100 - 1));
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_doublings_give_an_index_but_no_verdict),
        cmocka_unit_test(ties_leave_the_index_undefined),
        cmocka_unit_test(figures_equal_those_of_the_sorted_values),
        cmocka_unit_test(percentiles_of_groups_equal_those_of_the_sorted_values),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
