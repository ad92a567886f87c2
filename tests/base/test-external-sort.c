#include "external-sort.h"
#include "testing.h"

#define N_RECORDS 20000

/* A record is its number, and then up to six bytes that depend on it. */
static void
check_sorting(gint64 (*key_of)(GRand *random, guint32 number), gsize memory)
{
    g_autoptr(WeftExternalSort) sort = weft_external_sort_new(NULL, memory);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree gint64 *keys = g_new(gint64, N_RECORDS);
    gint64 last_key = G_MININT64, last_number = -1;
    guint count = 0;

    for (guint32 i = 0; i < N_RECORDS; i++) {
        keys[i] = key_of(random, i);
        weft_external_sort_add(sort, keys[i], (guint32[]){i, ~i, i}, sizeof i + i % 7);
    }
    assert_true(weft_external_sort_finish(sort, NULL));
    for (WeftSortRecord record; weft_external_sort_next(sort, &record); count++) {
        guint32 number;

        memcpy(&number, record.data, sizeof number);
        assert_int_equal(record.key, keys[number]);
        assert_int_equal(record.size, sizeof number + number % 7);
        assert_memory_equal(record.data, ((guint32[]){number, ~number, number}), record.size);
        assert_true(record.key > last_key || (record.key == last_key && number > last_number));
        last_key = record.key;
        last_number = number;
    }
    assert_int_equal(count, N_RECORDS);
}

static gint64
rising(G_GNUC_UNUSED GRand *random, guint32 number)
{
    return number / 3;
}

static gint64
nearly_rising(GRand *random, guint32 number)
{
    return (gint64)number - g_rand_int_range(random, 0, 50);
}

static gint64
scattered(GRand *random, G_GNUC_UNUSED guint32 number)
{
    return g_rand_int_range(random, -100, 100) * (G_MAXINT64 / 100);
}

WEFT_TEST(records_come_out_by_key_and_then_as_they_went_in)
{
    for (gsize memory = 1; memory < 1u << 25; memory <<= 6) {
        check_sorting(rising, memory);
        check_sorting(nearly_rising, memory);
        check_sorting(scattered, memory);
    }
}

WEFT_TEST(a_folder_that_cannot_be_written_is_named)
{
    g_autoptr(WeftExternalSort) sort = weft_external_sort_new("/no/such/folder", 1);
    g_autoptr(GError) error = NULL;

    weft_external_sort_add(sort, 2, "a", 1);
    weft_external_sort_add(sort, 1, "b", 1);
    assert_false(weft_external_sort_finish(sort, &error));
    assert_true(g_str_has_prefix(error->message, "/no/such/folder: "));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_come_out_by_key_and_then_as_they_went_in),
        cmocka_unit_test(a_folder_that_cannot_be_written_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
