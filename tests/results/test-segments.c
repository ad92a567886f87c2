#include "fixture.h"
#include "random-data.h"
#include "segments-writer.h"
#include "segments.h"
#include "testing.h"

#define N_SEGMENTS 80000
#define LATE_FIELD_ROW 50000

typedef struct {
    WeftRange range;
    guint32 name;
    WeftDatum fields[2];
} Segment;

static const WeftSchema no_types = {0};

static void
check_segment(const WeftSegments *segments, guint row, const Segment *expected)
{
    const WeftSegmentSlice *slice = weft_segments_find_slice(segments, row);
    gsize index = row - slice->first_row;
    WeftRange range = weft_segment_slice_get_range(slice, index);

    assert_memory_equal(&range, &expected->range, sizeof range);
    assert_true(weft_range_contains(slice->range, range.start_ns) && range.end_ns <= slice->range.end_ns);
    assert_int_equal(weft_column_get(&slice->names, index), expected->name);
    for (guint i = 0; i < G_N_ELEMENTS(expected->fields); i++) {
        WeftSegmentField field = weft_segment_slice_get_field(slice, i);

        assert_true(weft_datum_equal(weft_segment_field_get(&field, index), expected->fields[i]));
    }
}

WEFT_TEST(segments_read_back_with_fields_that_are_unset_or_added_late)
{
    g_auto(Fixture) fixture = fixture_make(&no_types);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree Segment *all = g_new0(Segment, N_SEGMENTS);
    WeftSegmentsWriter *writer = weft_results_writer_get_segments(fixture.writer);

    for (guint row = 0; row < N_SEGMENTS; row++) {
        gint64 start_ns = g_rand_int_range(random, -1000000, 1000000);

        all[row] = (Segment){{start_ns, start_ns + g_rand_int_range(random, 0, 50)}, row % 7};
        weft_segments_writer_add(writer, all[row].range, all[row].name);
        for (guint i = 0; i < (row < LATE_FIELD_ROW ? 1 : 2) && row % 5 != 4; i++) {
            all[row].fields[i] = pick_datum(random);
            weft_segments_writer_set(writer, weft_segments_writer_add_field(writer, i == 0 ? "early" : "late"),
                                     all[row].fields[i]);
        }
        if (row % 999 == 0)
            assert_true(weft_results_writer_flush(fixture.writer, NULL));
    }

    g_autoptr(WeftResults) results = weft_results_writer_finish(fixture.writer, NULL);
    const WeftSegments *segments = weft_results_get_segments(results);

    assert_int_equal(weft_segments_get_count(segments), N_SEGMENTS);
    assert_int_equal(weft_segments_get_n_fields(segments), 2);
    assert_string_equal(weft_segments_get_field_name(segments, 1), "late");
    for (guint row = 0; row < N_SEGMENTS; row++)
        check_segment(segments, row, &all[row]);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(segments_read_back_with_fields_that_are_unset_or_added_late),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
