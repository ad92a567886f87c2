/* An input is a filter's text. Whatever parses is checked, compiled and run, and must agree with the item matcher. */
#include "bitmap-scan.h"
#include "filter-check.h"
#include "filter-completion.h"
#include "filter-matcher.h"
#include "filter-scanner.h"
#include "filter-text.h"

#include <stdint.h>

#define N_ROWS 70

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const WeftFilterField fields[] = {
    {"s", WEFT_FILTER_SIGNED, 0},
    {"u", WEFT_FILTER_UNSIGNED, 1},
    {"real", WEFT_FILTER_DOUBLE, 2},
    {"single", WEFT_FILTER_FLOAT, 3},
    {"start_ns", WEFT_FILTER_TIME, 4, .is_unsearched = TRUE},
    {"flag", WEFT_FILTER_BOOLEAN, 5},
    {"name", WEFT_FILTER_TEXT, 6},
};
static const WeftFilterField root = {
    .kind = WEFT_FILTER_STRUCT, .children = fields, .n_children = G_N_ELEMENTS(fields)};
static const WeftFilterSchema schema = {&root};
static const WeftStrings strings = {4, (const guint32[]){0, 1, 6, 11}, "\0read\0-1.5\0\xc3\xa9\xff*"};

typedef struct {
    WeftFilterBatch batch;
    guint64 cells[G_N_ELEMENTS(fields)][N_ROWS];
} Rows;

static guint64
get_cell(guint column, guint row)
{
    /* As doubles, the last are 1, -2, infinity and not a number. */
    static const guint64 numbers[] = {0,
                                      1,
                                      42,
                                      G_MAXINT64,
                                      (guint64)G_MININT64,
                                      G_MAXUINT64,
                                      1000000,
                                      0x3ff0000000000000,
                                      0xc000000000000000,
                                      0x7ff0000000000000,
                                      0x7ff8000000000000};

    if (fields[column].kind == WEFT_FILTER_TEXT || fields[column].kind == WEFT_FILTER_BOOLEAN)
        return row % (fields[column].kind == WEFT_FILTER_TEXT ? strings.count : 2);
    return numbers[(gsize)row * (column + 1) % G_N_ELEMENTS(numbers)];
}

static WeftFilterColumn
get_column(WeftFilterBatch *batch, G_GNUC_UNUSED guint part, guint column)
{
    guint64 *cells = ((Rows *)batch)->cells[column];

    for (guint row = 0; row < N_ROWS; row++)
        cells[row] = GUINT64_TO_LE(get_cell(column, row));
    return (WeftFilterColumn){weft_column_at((const guint8 *)cells, 0, G_MAXUINT64), &strings};
}

static void
compare_scan_with_matcher(WeftFilter *filter)
{
    g_autoptr(WeftFilterPlan) plan = weft_filter_plan_new(filter, &schema);
    g_autoptr(WeftFilterScanner) scanner = weft_filter_scanner_new(filter);
    g_autoptr(WeftFilterMatcher) matcher = weft_filter_matcher_new(filter);
    Rows rows = {{N_ROWS, .get_column = get_column}};
    guint64 bits[(N_ROWS + 63) / 64];

    if (!weft_filter_scanner_scan(scanner, plan, &rows.batch, bits, NULL))
        return;
    for (guint row = 0; row < N_ROWS; row++) {
        WeftFilterValue item[G_N_ELEMENTS(fields)];

        for (guint i = 0; i < G_N_ELEMENTS(fields); i++) {
            item[i] = (WeftFilterValue){fields[i].name, fields[i].kind, .integer = (gint64)get_cell(i, row)};
            if (fields[i].kind == WEFT_FILTER_TEXT)
                item[i].text = weft_strings_get(&strings, get_cell(i, row));
        }
        if (weft_filter_matcher_accepts(matcher, item, G_N_ELEMENTS(item)) != weft_bitmap_get(bits, row))
            g_assert_false(weft_filter_matcher_check(matcher, NULL));
    }
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size > 0 ? (const char *)data : "", size);
    gsize length = strlen(text);
    WeftFilterSpan place;

    g_strfreev(weft_filter_complete(text, length > 0 ? g_str_hash(text) % (length + 1) : 0, &schema, &place));
    g_assert_true(place.start <= place.end && place.end <= length);

    g_autoptr(WeftFilter) filter = weft_filter_new(text, (WeftRange){0, 1000}, &place, NULL);

    if (filter == NULL || !weft_filter_check(filter, &schema, &place, NULL)) {
        g_assert_true(place.start <= place.end && place.end <= length);
        g_free(weft_filter_dup_pointer(text, place));
    }
    if (filter != NULL)
        compare_scan_with_matcher(filter);
    return 0;
}
