#include "errors.h"
#include "testing.h"
#include "time-text.h"
#include "units.h"

#include <time.h>

/* 2026-03-01 22:59:59 UTC, which is one second before midnight in the zone that main() sets. */
#define START_NS (G_GINT64_CONSTANT(1772405999) * WEFT_NS_PER_S)

static const WeftRange range = {START_NS, START_NS + 2 * WEFT_NS_PER_S};

static gint64
parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    gint64 time_ns = 0;

    weft_time_parse(text, range, &time_ns, &error);
    g_assert_no_error(error);
    return time_ns;
}

WEFT_TEST(no_nanosecond_is_lost_in_parsing)
{
    assert_int_equal(parse("1772405999000000001"), START_NS + 1);
    assert_int_equal(parse("1772405999.000000001s"), START_NS + 1);
    assert_int_equal(parse("-5"), -5);
    assert_int_equal(parse("+1.000000001s"), START_NS + 1000000001);
    assert_int_equal(parse("+200ms"), START_NS + 200000000);
    assert_int_equal(parse("+3us"), START_NS + 3000);
    assert_int_equal(parse("+.5 µs"), START_NS + 500);
    assert_int_equal(parse("+0.25min"), START_NS + 15 * WEFT_NS_PER_S);
    assert_int_equal(parse("+99999999999999999999999h"), WEFT_MAX_TIME_NS);
}

WEFT_TEST(a_date_without_a_zone_is_local)
{
    assert_int_equal(parse("2026-03-01 23:59:59.000000001"), START_NS + 1);
    assert_int_equal(parse("2026-03-01T22:59:59Z"), START_NS);
    assert_int_equal(parse("2026-03-01T17:29:59,5-05:30"), START_NS + 500000000);
    assert_int_equal(parse("2026-03-02"), START_NS + WEFT_NS_PER_S);
}

WEFT_TEST(a_time_of_day_falls_on_the_day_nearest_to_the_trace)
{
    assert_int_equal(parse("23:59:59.25"), START_NS + 250000000);
    assert_int_equal(parse("00:00:00.25"), START_NS + 1250000000);
    assert_int_equal(parse("23:59"), START_NS - 59 * WEFT_NS_PER_S);
}

WEFT_TEST(what_could_be_misread_is_refused)
{
    const char *texts[] = {"", "+", "s", "1.5", "+1.5", "+1 day", "1e9", "2026-02-30 10:00", "24:00", "10:61", "\xff"};

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        gint64 time_ns;

        assert_false(weft_time_parse(texts[i], range, &time_ns, &error));
        g_assert_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE);
    }
}

WEFT_TEST(whatever_is_written_reads_back)
{
    g_autofree char *before_epoch = weft_format_time(-1, WEFT_TIME_DATE_AND_TIME);

    assert_string_equal(before_epoch, "1970-01-01 00:59:59.999999999");
    for (WeftTimeStyle style = WEFT_TIME_SECONDS; style <= WEFT_TIME_DATE_AND_TIME; style++) {
        for (gint64 time_ns = range.start_ns; time_ns < range.end_ns; time_ns += 123456789) {
            g_autofree char *text = weft_format_time(time_ns, style);

            assert_int_equal(parse(text), time_ns);
        }
    }
}

WEFT_TEST(a_negative_offset_with_a_unit_counts_back_from_the_end)
{
    gint64 time_ns = 0;

    assert_int_equal(parse("-100ms"), range.end_ns - 100000000);
    assert_int_equal(parse("-1.5 s"), range.end_ns - 1500000000);
    assert_true(weft_time_parse("-0.000000007 s", (WeftRange){-10, 10}, &time_ns, NULL));
    assert_int_equal(time_ns, -7);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_nanosecond_is_lost_in_parsing),
        cmocka_unit_test(a_date_without_a_zone_is_local),
        cmocka_unit_test(a_time_of_day_falls_on_the_day_nearest_to_the_trace),
        cmocka_unit_test(what_could_be_misread_is_refused),
        cmocka_unit_test(whatever_is_written_reads_back),
        cmocka_unit_test(a_negative_offset_with_a_unit_counts_back_from_the_end),
    };

    g_setenv("TZ", "CET-1", TRUE);
    tzset();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
