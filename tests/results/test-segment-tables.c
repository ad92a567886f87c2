#include "fixture.h"
#include "segment-tables.h"
#include "segments-writer.h"
#include "testing.h"

#define ALL_TIME ((WeftRange){G_MININT64, G_MAXINT64})

static const WeftSchema no_types = {0};
static const WeftTableColumn trace_column = {"trace", "Trace", WEFT_COLUMN_TEXT};

/* Segments called @name, that start at 1000 and before and last 1 to @count, with @value in the field @field. */
static void
add_part(WeftSegmentSet *set, const char *name, gint64 count, const char *field, WeftDatum value)
{
    g_auto(Fixture) fixture = fixture_make(&no_types);
    WeftSegmentsWriter *writer = weft_results_writer_get_segments(fixture.writer);
    WeftStringPool *strings = weft_results_writer_get_strings(fixture.writer);

    weft_string_pool_add(strings, field, strlen(field));
    for (gint64 i = 0; i < count; i++) {
        weft_segments_writer_add(writer, (WeftRange){1000 - i, 1001},
                                 weft_string_pool_add(strings, name, strlen(name)));
        weft_segments_writer_set(writer, weft_segments_writer_add_field(writer, field), value);
    }

    g_autoptr(WeftResults) results = weft_results_writer_finish(fixture.writer, NULL);

    weft_segment_set_add(set, results, field);
}

static char *
describe_row(const WeftTable *table, guint row)
{
    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < n_columns; i++) {
        WeftTableCell cell = weft_table_get_row(table, row)[i];

        g_string_append_printf(text, "%s%s=", i > 0 ? " " : "", columns[i].name);
        if (cell.is_null || columns[i].kind == WEFT_COLUMN_TEXT)
            g_string_append(text, cell.is_null ? "~" : cell.text);
        else
            g_string_append_printf(text, "%g", columns[i].kind == WEFT_COLUMN_REAL ? cell.real : (double)cell.integer);
    }
    return g_string_free(text, FALSE);
}

static void
expect_row(const WeftTable *table, guint row, const char *expected)
{
    g_autofree char *text = describe_row(table, row);

    assert_string_equal(text, expected);
}

WEFT_TEST(parts_are_listed_by_start_with_the_fields_of_all)
{
    g_autoptr(WeftSegmentSet) set = weft_segment_set_new();

    add_part(set, "a", 1, "size", weft_datum_long(7));
    add_part(set, "none", 0, "unused", weft_datum_null());
    add_part(set, "b", 2, "size", weft_datum_double(-0.5));
    add_part(set, "c", 1, "name", weft_datum_string(1));

    g_autoptr(WeftTable) table = weft_segment_set_list(set, ALL_TIME, trace_column);

    assert_int_equal(weft_table_get_n_rows(table), 4);
    expect_row(table, 0, "trace=size start_ns=999 end_ns=1001 duration_ns=2 name=b size=-0.5 field_name=~");
    expect_row(table, 1, "trace=size start_ns=1000 end_ns=1001 duration_ns=1 name=a size=7 field_name=~");
    expect_row(table, 3, "trace=name start_ns=1000 end_ns=1001 duration_ns=1 name=c size=~ field_name=name");
    weft_table_sort(table, 5, TRUE);
    assert_true(weft_table_get_cell(table, 0, 5).real == 7 && weft_table_get_cell(table, 3, 5).is_null);
    assert_int_equal(weft_table_get_lead(table, 1).range.start_ns, 999);
}

WEFT_TEST(statistics_join_names_across_parts_and_follow_the_range)
{
    g_autoptr(WeftSegmentSet) set = weft_segment_set_new();

    add_part(set, "read", 100000, "x", weft_datum_null());
    add_part(set, "write", 3, "y", weft_datum_null());
    add_part(set, "read", 100000, "other", weft_datum_null());

    g_autoptr(WeftTable) whole = weft_segment_set_summarize(set, ALL_TIME, (WeftTableColumn){0}, "name");
    g_autoptr(WeftTable) early = weft_segment_set_summarize(set, (WeftRange){998, 999}, (WeftTableColumn){0}, "name");
    g_autoptr(WeftTable) after = weft_segment_set_summarize(set, (WeftRange){1001, 2000}, (WeftTableColumn){0}, "name");

    expect_row(
        whole, 0,
        "name=read count=200000 total_ns=1.00001e+10 min_ns=1 mean_ns=50001 p50_ns=50000 p99_ns=99000 max_ns=100000");
    expect_row(whole, 1, "name=write count=3 total_ns=6 min_ns=1 mean_ns=2 p50_ns=2 p99_ns=3 max_ns=3");
    expect_row(early, 1, "name=write count=1 total_ns=3 min_ns=3 mean_ns=3 p50_ns=3 p99_ns=3 max_ns=3");
    assert_int_equal(weft_table_get_n_rows(after), 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_are_listed_by_start_with_the_fields_of_all),
        cmocka_unit_test(statistics_join_names_across_parts_and_follow_the_range),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
