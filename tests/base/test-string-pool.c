#include "string-pool.h"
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

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_keep_their_numbers_as_the_pool_grows_and_when_packed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
