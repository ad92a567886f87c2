#include "filter-scanner.h"

#include "bitmap-scan.h"
#include "filter-route.h"
#include "filter-step.h"
#include "filter-verdict.h"

#define TABLE_SLACK 256
#define UNTRIED 2

/* What a test makes of each string of the dictionary that it met last: 0, 1 or UNTRIED. */
typedef struct {
    const char *dictionary;
    GByteArray *verdicts;
} Memo;

struct WeftFilterScanner {
    WeftFilter *filter;
    WeftRegexRunner *runner;
    Memo *memos; /* by test */
};

/* Only for SOME has a step written its bits. */
typedef enum {
    NONE,
    ALL,
    SOME
} Outcome;

/* Of a batch, a part, an array's elements or a variant's option. */
typedef struct {
    WeftFilterScanner *scanner;
    WeftFilterBatch *batch;
    guint part;
    gsize count;
} Rows;

static Outcome run_step(const WeftFilterStep *step, Rows rows, guint64 *bits);

static WeftFilterColumn
get_column(Rows rows, guint column)
{
    return rows.batch->get_column(rows.batch, rows.part, column);
}

static guint64 *
new_bitmap(gsize n_rows)
{
    return g_new(guint64, weft_bitmap_n_words(n_rows) + 1);
}

static void
clear(guint64 *bits, gsize n_rows)
{
    memset(bits, 0, weft_bitmap_n_words(n_rows) * sizeof *bits);
}

static void
invert(guint64 *bits, gsize n_rows)
{
    for (gsize i = 0; i < n_rows / 64; i++)
        bits[i] = ~bits[i];
    if (n_rows % 64 != 0)
        bits[n_rows / 64] ^= G_MAXUINT64 >> (64 - n_rows % 64);
}

static void
write_out(Outcome outcome, guint64 *bits, gsize n_rows)
{
    if (outcome != SOME)
        clear(bits, n_rows);
    if (outcome == ALL)
        invert(bits, n_rows);
}

static Outcome
classify(const guint64 *bits, gsize n_rows)
{
    guint64 expected = (bits[0] & 1) != 0 ? G_MAXUINT64 : 0;

    for (gsize i = 0; i < n_rows / 64; i++) {
        if (bits[i] != expected)
            return SOME;
    }
    if (n_rows % 64 != 0 && bits[n_rows / 64] != expected >> (64 - n_rows % 64))
        return SOME;
    return expected != 0 ? ALL : NONE;
}

static void
mark(guint64 *bits, gsize row, gboolean is_set)
{
    bits[row / 64] |= (guint64)is_set << (row % 64);
}

static Outcome
run_not(const WeftFilterStep *step, Rows rows, guint64 *bits)
{
    Outcome outcome = run_step(step->children[0], rows, bits);

    if (outcome == SOME)
        invert(bits, rows.count);
    return outcome == SOME ? SOME : outcome == NONE ? ALL : NONE;
}

static Outcome
run_joint(const WeftFilterStep *step, Rows rows, guint64 *bits)
{
    gboolean is_and = step->kind == WEFT_STEP_AND;
    Outcome decisive = is_and ? NONE : ALL;
    Outcome outcome = is_and ? ALL : NONE;
    g_autofree guint64 *more = new_bitmap(rows.count);

    for (guint i = 0; i < step->n_children && outcome != decisive; i++) {
        Outcome next = run_step(step->children[i], rows, outcome == SOME ? more : bits);

        if (outcome != SOME || next == decisive) {
            outcome = next;
        } else if (next == SOME) {
            for (gsize j = 0, n_words = weft_bitmap_n_words(rows.count); j < n_words; j++)
                bits[j] = is_and ? bits[j] & more[j] : bits[j] | more[j];
            outcome = classify(bits, rows.count);
        }
    }
    return outcome;
}

/* The column is read only for bounds that cut through its own. */
static Outcome
scan_bounds(const WeftFilterStep *step, const WeftColumn *column, gsize n_rows, guint64 *bits)
{
    guint64 spread = column->max - column->min;
    gboolean has_marked = FALSE;

    for (guint i = 0; i < step->n_bounds; i++) {
        guint64 low = step->bounds[i].low - column->min;
        guint64 high = step->bounds[i].high - column->min;
        gboolean wraps = high < low;

        if ((wraps || low == 0) && high >= spread)
            return ALL;
        if (!wraps && low > spread)
            continue;
        if (!has_marked)
            clear(bits, n_rows);
        has_marked = TRUE;
        if (wraps)
            weft_bitmap_mark_range(bits, column, n_rows, 0, high);
        if (low <= spread)
            weft_bitmap_mark_range(bits, column, n_rows, low, wraps ? spread : MIN(high, spread));
    }
    return has_marked ? classify(bits, n_rows) : NONE;
}

static Outcome
run_masked(const WeftFilterStep *step, Rows rows, guint64 *bits)
{
    WeftColumn column = get_column(rows, step->column).values;
    guint64 mask = step->test->mask;

    if (column.width == 0) {
        column = weft_column_constant(column.min & mask);
        return scan_bounds(step, &column, rows.count, bits);
    }

    guint64 masked[1024 + 1];
    WeftColumn piece = weft_column_at((const guint8 *)masked, 0, G_MAXUINT64);

    for (gsize first = 0; first < rows.count; first += 1024) {
        gsize count = MIN(1024, rows.count - first);

        for (gsize i = 0; i < count; i++)
            masked[i] = GUINT64_TO_LE(weft_column_get(&column, first + i) & mask);
        write_out(scan_bounds(step, &piece, count, bits + first / 64), bits + first / 64, count);
    }
    return classify(bits, rows.count);
}

/* The last entry stands for every number beyond the dictionary. */
static guint8 *
get_verdicts(Memo *memo, const WeftStrings *strings)
{
    if (memo->verdicts == NULL)
        memo->verdicts = g_byte_array_new();
    if (memo->dictionary != strings->text || memo->verdicts->len != strings->count + TABLE_SLACK) {
        memo->dictionary = strings->text;
        g_byte_array_set_size(memo->verdicts, strings->count + TABLE_SLACK);
        memset(memo->verdicts->data, UNTRIED, memo->verdicts->len);
    }
    return memo->verdicts->data;
}

static G_GNUC_NO_INLINE guint8
judge_string(const WeftFilterStep *step, Rows rows, const WeftStrings *strings, guint8 *verdicts, guint64 id)
{
    if (verdicts[id] == UNTRIED)
        verdicts[id] = (guint8)weft_test_passes_text(step->test, weft_strings_get(strings, id), rows.scanner->runner);
    return verdicts[id];
}

static Outcome
run_text(const WeftFilterStep *step, Rows rows, guint64 *bits)
{
    WeftFilterColumn column = get_column(rows, step->column);
    WeftColumn ids = column.values;
    guint8 *verdicts = get_verdicts(&rows.scanner->memos[step->test->index], column.strings);
    guint64 spread = ids.max - ids.min;

    /* With few strings to many rows, judge them all first: often the column then need not be read. A regular expression
     * sees only the column's own, as it may be slow on others. */
    if (ids.min <= ids.max && ids.max <= column.strings->count && spread <= rows.count / 8 &&
        step->test->regex == NULL) {
        guint64 n_passed = 0;

        for (guint64 id = ids.min; id <= ids.max; id++)
            n_passed += judge_string(step, rows, column.strings, verdicts, id);
        if (n_passed == 0 || n_passed > spread)
            return n_passed == 0 ? NONE : ALL;
        clear(bits, rows.count);
        weft_bitmap_mark_listed(bits, &ids, rows.count, verdicts + ids.min);
        return classify(bits, rows.count);
    }

    guint64 n_strings = column.strings->count;

    for (gsize first = 0; first < rows.count; first += 64) {
        guint64 word = 0;

        for (gsize row = MIN(first + 64, rows.count); row > first; row--) {
            guint64 id = MIN(weft_column_get(&ids, row - 1), n_strings);
            guint64 verdict = verdicts[id];

            if (G_UNLIKELY(verdict == UNTRIED))
                verdict = judge_string(step, rows, column.strings, verdicts, id);
            word = 2 * word + verdict;
        }
        bits[first / 64] = word;
    }
    return classify(bits, rows.count);
}

/* Values recur, so the latest verdicts are kept by a hash of the value. */
static Outcome
run_number(const WeftFilterStep *step, Rows rows, guint64 *bits)
{
    WeftColumn column = get_column(rows, step->column).values;
    guint64 cells[256];
    guint8 verdicts[256];

    memset(verdicts, UNTRIED, sizeof verdicts);
    clear(bits, rows.count);
    for (gsize row = 0; row < rows.count; row++) {
        guint64 cell = weft_column_get(&column, row);
        guint64 slot = cell * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 56;

        if (verdicts[slot] == UNTRIED || cells[slot] != cell) {
            cells[slot] = cell;
            verdicts[slot] = (guint8)weft_test_passes_number(step->test, step->field, cell, rows.scanner->runner);
        }
        mark(bits, row, verdicts[slot]);
    }
    return classify(bits, rows.count);
}

/* The bits of the step's child over @count other rows; NULL if none is set. */
static guint64 *
run_child(const WeftFilterStep *step, Rows rows, gsize count)
{
    g_autofree guint64 *bits = new_bitmap(count);

    rows.count = count;

    Outcome outcome = run_step(step->children[0], rows, bits);

    write_out(outcome, bits, count);
    return outcome != NONE ? g_steal_pointer(&bits) : NULL;
}

static Outcome
run_element(const WeftFilterStep *step, Rows rows, guint64 *bits)
{
    WeftColumn ends = get_column(rows, step->column).values;
    g_autofree guint64 *elements = run_child(step, rows, weft_column_get(&ends, rows.count - 1));

    if (elements == NULL)
        return NONE;
    clear(bits, rows.count);
    for (gsize row = 0, start = 0; row < rows.count; row++) {
        gsize end = weft_column_get(&ends, row);
        gboolean is_found = step->index < end - start && weft_bitmap_get(elements, start + step->index);

        for (; step->index == WEFT_ANY_ELEMENT && start < end && !is_found; start++)
            is_found = weft_bitmap_get(elements, start);
        mark(bits, row, is_found);
        start = end;
    }
    return classify(bits, rows.count);
}

static Outcome
run_option(const WeftFilterStep *step, Rows rows, guint64 *bits)
{
    WeftColumn choices = get_column(rows, step->column).values;
    WeftColumn places = get_column(rows, step->column + 1).values;
    gsize end = rows.count;

    while (end > 0 && weft_column_get(&choices, end - 1) != step->index)
        end--;

    g_autofree guint64 *chosen = end > 0 ? run_child(step, rows, weft_column_get(&places, end - 1) + 1) : NULL;

    if (chosen == NULL)
        return NONE;
    clear(bits, rows.count);
    for (gsize row = 0; row < end; row++) {
        if (weft_column_get(&choices, row) == step->index)
            mark(bits, row, weft_bitmap_get(chosen, weft_column_get(&places, row)));
    }
    return classify(bits, rows.count);
}

/* What came of each part of a batch. */
typedef struct {
    guint64 *packed;
    guint32 *starts;
    guint8 *is_whole;
    guint *mixed;
    guint n_whole, n_mixed;
} Parts;

static void
spread_parts(const Parts *parts, const WeftFilterBatch *batch, guint64 *bits)
{
    const WeftColumn *order = &batch->part_of_row;

    clear(bits, batch->n_rows);
    if (parts->n_mixed > weft_bitmap_get_spread_limit(order)) {
        weft_bitmap_spread_all(bits, order, batch->n_rows, parts->packed, parts->starts);
        return;
    }
    if (parts->n_whole > 0)
        weft_bitmap_mark_listed(bits, order, batch->n_rows, parts->is_whole + order->min);
    for (guint i = 0; i < parts->n_mixed; i++)
        weft_bitmap_spread_one(bits, order, batch->n_rows, parts->packed, parts->mixed[i], parts->starts);
}

static Outcome
run_parts(const WeftFilterStep *step, Rows rows, guint64 *bits)
{
    WeftFilterBatch *batch = rows.batch;

    if (batch->n_parts == 1)
        return run_step(step->children[batch->parts->shape], (Rows){rows.scanner, batch, 0, rows.count}, bits);

    g_autofree guint64 *packed = g_new0(guint64, rows.count / 64 + batch->n_parts + 2);
    g_autofree guint32 *starts = g_new(guint32, batch->n_parts);
    g_autofree guint8 *is_whole = g_new0(guint8, batch->n_parts + TABLE_SLACK);
    g_autofree guint *mixed = g_new(guint, batch->n_parts);
    Parts parts = {packed, starts, is_whole, mixed};

    for (guint i = 0, word = 0; i < batch->n_parts; i++) {
        Rows own = {rows.scanner, batch, i, batch->parts[i].n_rows};
        Outcome outcome = run_step(step->children[batch->parts[i].shape], own, packed + word);

        write_out(outcome, packed + word, own.count);
        starts[i] = 64 * word;
        word += (guint)weft_bitmap_n_words(own.count);
        is_whole[i] = outcome == ALL;
        parts.n_whole += is_whole[i];
        if (outcome == SOME)
            mixed[parts.n_mixed++] = i;
    }
    if (parts.n_mixed == 0 && (parts.n_whole == 0 || parts.n_whole == batch->n_parts))
        return parts.n_whole == 0 ? NONE : ALL;
    spread_parts(&parts, batch, bits);
    return SOME;
}

static Outcome
run_bounds(const WeftFilterStep *step, Rows rows, guint64 *bits)
{
    WeftColumn column = get_column(rows, step->column).values;

    return scan_bounds(step, &column, rows.count, bits);
}

static Outcome
run_step(const WeftFilterStep *step, Rows rows, guint64 *bits)
{
    static Outcome (*const runners[])(const WeftFilterStep *, Rows, guint64 *) = {
        [WEFT_STEP_NOT] = run_not,       [WEFT_STEP_AND] = run_joint,       [WEFT_STEP_OR] = run_joint,
        [WEFT_STEP_BOUNDS] = run_bounds, [WEFT_STEP_MASKED] = run_masked,   [WEFT_STEP_TEXT] = run_text,
        [WEFT_STEP_NUMBER] = run_number, [WEFT_STEP_ELEMENT] = run_element, [WEFT_STEP_OPTION] = run_option,
        [WEFT_STEP_PARTS] = run_parts,
    };

    if (rows.count == 0 || step->kind == WEFT_STEP_FALSE)
        return NONE;
    return step->kind == WEFT_STEP_TRUE ? ALL : runners[step->kind](step, rows, bits);
}

WeftFilterScanner *
weft_filter_scanner_new(WeftFilter *filter)
{
    WeftFilterScanner *self = g_new0(WeftFilterScanner, 1);

    self->filter = weft_filter_ref(filter);
    self->runner = weft_regex_runner_new();
    self->memos = g_new0(Memo, filter->tests->len);
    return self;
}

void
weft_filter_scanner_free(WeftFilterScanner *self)
{
    for (guint i = 0; i < self->filter->tests->len; i++)
        g_clear_pointer(&self->memos[i].verdicts, g_byte_array_unref);
    g_free(self->memos);
    weft_regex_runner_free(self->runner);
    weft_filter_unref(self->filter);
    g_free(self);
}

gboolean
weft_filter_scanner_scan(WeftFilterScanner *self, const WeftFilterPlan *plan, WeftFilterBatch *batch, guint64 *bits,
                         GError **error)
{
    g_return_val_if_fail(plan->filter == self->filter, FALSE);

    write_out(run_step(plan->root, (Rows){self, batch, WEFT_FILTER_COMMON, batch->n_rows}, bits), bits, batch->n_rows);
    return weft_filter_check_runner(self->filter, plan->runner, error) &&
           weft_filter_check_runner(self->filter, self->runner, error);
}
