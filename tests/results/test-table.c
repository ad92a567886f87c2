#include "table.h"
#include "testing.h"

static void
assert_order(const WeftTable *table, const char *expected)
{
    g_autoptr(GString) order = g_string_new(NULL);

    for (guint row = 0; row < weft_table_get_n_rows(table); row++)
        g_string_append(order, weft_table_get_row(table, row)[0].text);
    assert_string_equal(order->str, expected);
}

WEFT_TEST(sorting_is_stable_and_puts_absent_values_last)
{
    static const WeftTableColumn columns[] = {{"name", "Name", WEFT_COLUMN_TEXT}, {"pid", "PID", WEFT_COLUMN_ID}};
    g_autoptr(WeftTable) table = weft_table_new(columns, G_N_ELEMENTS(columns));

    weft_table_append(table, (WeftTableCell[]){weft_table_text("d"), weft_table_null()});
    weft_table_append(table, (WeftTableCell[]){weft_table_text("C"), weft_table_integer(10)});
    weft_table_append(table, (WeftTableCell[]){weft_table_text("b"), weft_table_integer(10)});
    weft_table_append(table, (WeftTableCell[]){weft_table_text("a"), weft_table_integer(9)});
    weft_table_sort(table, 1, FALSE);
    assert_order(table, "aCbd");
    weft_table_sort(table, 1, TRUE);
    assert_order(table, "Cbad");
    weft_table_sort(table, 0, FALSE);
    assert_order(table, "abCd");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_is_stable_and_puts_absent_values_last),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
