#include "column.h"
#include "testing.h"

WEFT_TEST(values_come_back_from_the_narrowest_width)
{
    static const struct {
        gint64 min, max;
        guint width;
    } cases[] = {{7, 7, 0},
                 {-1, 254, 1},
                 {-1, 255, 2},
                 {0, 65536, 3},
                 {0, G_MAXUINT32, 4},
                 {-1, G_MAXUINT32, 5},
                 {G_MININT64, G_MAXINT64, 8}};

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        guint64 values[] = {(guint64)cases[i].max, (guint64)cases[i].min, (guint64)cases[i].max};
        guint8 packed[sizeof values + WEFT_COLUMN_SLACK] = {0};
        WeftColumn column = weft_column_at(packed, values[1], values[0]);

        assert_int_equal(weft_column_pack(packed, values, 3, values[1], values[0]), 3 * cases[i].width);
        for (guint row = 0; row < 3; row++)
            assert_int_equal(weft_column_get(&column, row), values[row]);
    }
}

WEFT_TEST(a_search_finds_the_first_of_equal_values)
{
    guint64 values[] = {(guint64)-5, 0, 0, 9};
    guint8 packed[sizeof values] = {0};
    WeftColumn column = weft_column_at(packed, values[0], values[3]);

    weft_column_pack(packed, values, 4, values[0], values[3]);
    assert_int_equal(weft_column_lower_bound(&column, 0, 4, -6), 0);
    assert_int_equal(weft_column_lower_bound(&column, 0, 4, 0), 1);
    assert_int_equal(weft_column_lower_bound(&column, 0, 4, 1), 3);
    assert_int_equal(weft_column_lower_bound(&column, 0, 4, 10), 4);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_come_back_from_the_narrowest_width),
        cmocka_unit_test(a_search_finds_the_first_of_equal_values),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
