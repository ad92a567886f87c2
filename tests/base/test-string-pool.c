#include "string-loan.h"
#include "testing.h"

#include <string.h>

WEFT_TEST(strings_keep_their_numbers_as_the_pool_grows_and_when_packed)
{
    g_autoptr(WeftStringPool) pool = weft_string_pool_new();

    assert_int_equal(weft_string_pool_add(pool, "", 0), 0);
    for (guint round = 0; round < 2; round++) {
        for (guint i = 1; i <= 5000; i++) {
            g_autofree char *text = g_strdup_printf("%u", i);

            assert_int_equal(weft_string_pool_add(pool, text, strlen(text)), i);
        }
    }
    assert_int_equal(weft_string_pool_add(pool, "123", 2), 12);

    g_autofree guint8 *packed = g_malloc(weft_string_pool_get_packed_size(pool));

    weft_string_pool_pack(pool, packed);

    WeftStrings strings = weft_strings_at(packed);

    assert_string_equal(weft_strings_get(&strings, 0), "");
    assert_string_equal(weft_strings_get(&strings, 5000), "5000");
    assert_string_equal(weft_strings_get(&strings, 5001), "");
    weft_string_pool_clear(pool);
    assert_int_equal(weft_string_pool_add(pool, "77", 2), 1);
}

WEFT_TEST(a_loan_keeps_its_strings_while_the_pool_grows_is_cleared_and_is_freed)
{
    WeftStringPool *pool = weft_string_pool_new();
    guint32 id = weft_string_pool_add(pool, "first", 5);
    g_autoptr(WeftStringLoan) early = weft_string_pool_lend(pool);

    for (guint i = 0; i < 1000; i++) {
        g_autofree char *text = g_strdup_printf("%u", i);

        weft_string_pool_add(pool, text, strlen(text));
    }

    g_autoptr(WeftStringLoan) late = weft_string_pool_lend(pool);

    assert_ptr_equal(weft_strings_get(&late->strings, id), weft_string_pool_get(pool, id));
    weft_string_pool_clear(pool);
    weft_string_pool_add(pool, "other", 5);
    weft_string_pool_free(pool);
    assert_string_equal(weft_strings_get(&early->strings, id), "first");
    assert_string_equal(weft_strings_get(&early->strings, id + 1), "");
    assert_string_equal(weft_strings_get(&late->strings, id), "first");
    assert_string_equal(weft_strings_get(&late->strings, id + 1000), "999");
}

WEFT_TEST(a_part_of_a_string_of_the_pool_may_be_added_to_it)
{
    g_autoptr(WeftStringPool) pool = weft_string_pool_new();
    g_autofree char *text = g_strnfill(1000, 'x');
    guint32 id = weft_string_pool_add(pool, text, 1000);

    id = weft_string_pool_add(pool, weft_string_pool_get(pool, id), 999);
    assert_string_equal(weft_string_pool_get(pool, id), text + 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_keep_their_numbers_as_the_pool_grows_and_when_packed),
        cmocka_unit_test(a_loan_keeps_its_strings_while_the_pool_grows_is_cleared_and_is_freed),
        cmocka_unit_test(a_part_of_a_string_of_the_pool_may_be_added_to_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
