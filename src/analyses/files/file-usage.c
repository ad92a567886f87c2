/* The distributions of how files are used, as a table and as curves. */
#include "file-outputs.h"
#include "tail.h"

#include <glib/gi18n.h>
#include <math.h>

/* Times of files are counted from this, which comes before any trace, so that 0 means never. */
#define ORIGIN_NS G_MININT64

typedef enum {
    SESSION_LENGTH,
    SESSION_BYTES,
    OPEN_GAP,
    REOPEN_GAP,
    LIFETIME,
    READ_SIZE,
    WRITE_SIZE,
    REQUEST_SIZE,
    N_QUANTITIES
} Quantity;

static const struct {
    const char *id;
    const char *unit;
} quantities[N_QUANTITIES] = {
    [SESSION_LENGTH] = {"session-length", "ns"},
    [SESSION_BYTES] = {"session-bytes", "B"},
    [OPEN_GAP] = {"open-gap", "ns"},
    [REOPEN_GAP] = {"reopen-gap", "ns"},
    [LIFETIME] = {"file-lifetime", "ns"},
    [READ_SIZE] = {"read-size", "B"},
    [WRITE_SIZE] = {"write-size", "B"},
    [REQUEST_SIZE] = {"request-size", "B"},
};

typedef struct {
    WeftCurves base;
    WeftSegmentSet *operations, *sessions;
    char *folder;
    GCancellable *cancellable;
} Source;

typedef struct {
    WeftTail *tail;

    /* Of the first pass. */
    guint64 n_left_out, n_patterned, n_sequential;
    gint64 largest;
    guint32 largest_row;
} Measure;

typedef struct {
    Measure of[N_QUANTITIES];
    gboolean is_first_pass;
} Usage;

typedef struct {
    guint64 opened_ns, created_ns;
} FileTimes;

static void
add(Usage *self, Quantity quantity, gint64 value, const WeftFieldWalk *walk)
{
    Measure *measure = &self->of[quantity];

    weft_tail_add(measure->tail, MAX(value, 0));
    if (value > measure->largest) {
        measure->largest = value;
        measure->largest_row = weft_segment_place_get_row(walk->iter.place);
    }
}

static void
add_pattern(Usage *self, Quantity quantity, gboolean is_sequential)
{
    self->of[quantity].n_patterned += (guint)self->is_first_pass;
    self->of[quantity].n_sequential += self->is_first_pass && is_sequential;
}

/* A session that an edge of the trace cuts is likely a long one, and would pass for shorter. */
static void
add_session(Usage *self, const WeftFieldWalk *walk)
{
    const gint64 values[] = {[SESSION_LENGTH] = weft_range_length(walk->iter.span),
                             [SESSION_BYTES] = weft_field_walk_get(walk, WEFT_SESSION_FIELD_READ_BYTES) +
                                               weft_field_walk_get(walk, WEFT_SESSION_FIELD_WRITTEN_BYTES)};
    const char *pattern = weft_strings_get(walk->iter.place.part->strings,
                                           (guint64)weft_field_walk_get(walk, WEFT_SESSION_FIELD_PATTERN));

    for (Quantity quantity = SESSION_LENGTH; quantity <= SESSION_BYTES; quantity++) {
        if (weft_field_walk_get(walk, WEFT_SESSION_FIELD_INCOMPLETE) != 0) {
            self->of[quantity].n_left_out += (guint)self->is_first_pass;
            continue;
        }
        add(self, quantity, values[quantity], walk);
        if (*pattern != '\0')
            add_pattern(self, quantity, g_str_equal(pattern, WEFT_SEQUENTIAL));
    }
}

static void
add_request(Usage *self, Quantity quantity, const WeftFieldWalk *walk)
{
    add(self, quantity, weft_field_walk_get(walk, WEFT_OPERATION_FIELD_BYTES), walk);
    add_pattern(self, quantity, (weft_field_walk_get(walk, WEFT_OPERATION_FIELD_MARKS) & WEFT_MARK_JUMPED) == 0);
}

static guint64
get_time(const WeftFieldWalk *walk)
{
    return (guint64)walk->iter.span.end_ns - (guint64)ORIGIN_NS;
}

static void
add_gap(Usage *self, Quantity quantity, guint64 since_ns, const WeftFieldWalk *walk)
{
    if (since_ns != 0)
        add(self, quantity, (gint64)(get_time(walk) - since_ns), walk);
}

/* @times has one for each string of the host. That of the empty string stands for any file. */
static void
add_operation(Usage *self, const WeftFieldWalk *walk, FileTimes *times)
{
    gint64 operation = weft_field_walk_get(walk, WEFT_OPERATION_FIELD_KIND);
    gint64 marks = weft_field_walk_get(walk, WEFT_OPERATION_FIELD_MARKS);
    FileTimes *file = &times[weft_field_walk_get_name(walk)];

    if (operation == WEFT_OPERATION_READ || operation == WEFT_OPERATION_WRITE) {
        add_request(self, operation == WEFT_OPERATION_READ ? READ_SIZE : WRITE_SIZE, walk);
        add_request(self, REQUEST_SIZE, walk);
    } else if (operation == WEFT_OPERATION_UNLINK) {
        add_gap(self, LIFETIME, file->created_ns, walk);
        *file = (FileTimes){0};
    } else if (operation == WEFT_OPERATION_OPEN) {
        add_gap(self, OPEN_GAP, times->opened_ns, walk);
        times->opened_ns = get_time(walk);
        if ((marks & WEFT_MARK_UNNAMED) != 0)
            return;
        add_gap(self, REOPEN_GAP, file->opened_ns, walk);
        if ((marks & WEFT_MARK_MAY_CREATE) != 0 && file->opened_ns == 0)
            file->created_ns = get_time(walk);
        file->opened_ns = get_time(walk);
    }
}

static void
make_pass(Usage *self, const Source *source, WeftRange range)
{
    g_autofree FileTimes *times = NULL;
    const WeftSegmentPart *part = NULL;

    for (WeftFieldWalk walk = weft_field_walk_make(source->sessions, range, source->cancellable);
         weft_field_walk_next(&walk);) {
        if (weft_files_is_under(&walk, source->folder))
            add_session(self, &walk);
    }
    for (WeftFieldWalk walk = weft_field_walk_make(source->operations, range, source->cancellable);
         weft_field_walk_next(&walk);) {
        if (times == NULL || part != walk.iter.place.part) {
            part = walk.iter.place.part;
            g_free(times);
            times = g_new0(FileTimes, part->strings->count);
        }
        if (weft_files_counts_as_usage(&walk, source->folder))
            add_operation(self, &walk, times);
    }
}

static Usage
usage_measure(const Source *source, WeftRange range)
{
    Usage self = {.is_first_pass = TRUE};

    for (Quantity quantity = 0; quantity < N_QUANTITIES; quantity++)
        self.of[quantity] = (Measure){weft_tail_new(), .largest = -1};
    for (gboolean needs_more = TRUE; needs_more; self.is_first_pass = FALSE) {
        make_pass(&self, source, range);
        needs_more = FALSE;
        for (Quantity quantity = 0; quantity < N_QUANTITIES && !g_cancellable_is_cancelled(source->cancellable);
             quantity++)
            needs_more |= weft_tail_end_pass(self.of[quantity].tail);
    }
    return self;
}

static void
usage_clear(Usage *self)
{
    for (Quantity quantity = 0; quantity < N_QUANTITIES; quantity++)
        weft_tail_free(self->of[quantity].tail);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Usage, usage_clear)

static void
source_free(WeftCurves *curves)
{
    Source *self = (Source *)curves;

    weft_segment_set_unref(self->operations);
    weft_segment_set_unref(self->sessions);
    g_free(self->folder);
    g_clear_object(&self->cancellable);
    g_free(self);
}

static Source *
source_new(const WeftOutput *output, WeftExperiment *experiment)
{
    Source self = {{.free = source_free},
                   weft_files_dup_segments(&weft_file_operation_analysis, experiment),
                   weft_files_dup_segments(&weft_file_session_analysis, experiment),
                   g_strdup(weft_files_get_folder(output))};

    g_set_object(&self.cancellable, output->cancellable);
    return g_memdup2(&self, sizeof self);
}

static WeftTableCell
real_cell(double value)
{
    return isnan(value) ? weft_table_null() : weft_table_real(value);
}

static void
append_row(WeftTable *table, const Source *source, Quantity quantity, const Measure *measure)
{
    WeftTailFigures figures = weft_tail_get_figures(measure->tail);
    gboolean is_empty = figures.count == 0;
    const WeftTableCell cells[] = {
        weft_table_text(quantities[quantity].id),
        weft_table_text(quantities[quantity].unit),
        weft_table_integer((gint64)figures.count),
        {is_empty, .integer = figures.p50},
        {is_empty, .integer = figures.p90},
        {is_empty, .integer = figures.p99},
        {is_empty, .integer = figures.max},
        {is_empty, .real = figures.mean},
        real_cell(figures.top_share),
        real_cell(figures.index),
        real_cell(figures.index_error),
        {is_empty, .integer = figures.k},
        {!figures.is_judged, .integer = figures.is_heavy},
        {measure->n_patterned == 0, .real = (double)measure->n_sequential / (double)MAX(measure->n_patterned, 1)},
        weft_table_integer((gint64)measure->n_left_out),
    };

    weft_table_append(table, cells);
    if (!is_empty)
        weft_table_set_lead(table,
                            weft_segment_set_get_lead(quantity <= SESSION_BYTES ? source->sessions : source->operations,
                                                      measure->largest_row));
}

WeftTable *
weft_files_build_usage(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        {"quantity", N_("Quantity"), WEFT_COLUMN_TEXT},
        {"unit", N_("Unit"), WEFT_COLUMN_TEXT},
        {"count", N_("Count"), WEFT_COLUMN_COUNT},
        {"p50", N_("Median"), WEFT_COLUMN_COUNT},
        {"p90", N_("90th Percentile"), WEFT_COLUMN_COUNT},
        {"p99", N_("99th Percentile"), WEFT_COLUMN_COUNT},
        {"max", N_("Maximum"), WEFT_COLUMN_COUNT},
        {"mean", N_("Mean"), WEFT_COLUMN_REAL, .is_for_programs = TRUE},
        {"top_share", N_("Largest Hundredth"), WEFT_COLUMN_SHARE},
        {"tail_index", N_("Tail Index"), WEFT_COLUMN_REAL},
        {"tail_error", "±", WEFT_COLUMN_REAL},
        {"tail_k", "k", WEFT_COLUMN_COUNT, .is_for_programs = TRUE},
        {"heavy_tailed", N_("Heavy Tail"), WEFT_COLUMN_FLAG},
        {"sequential_share", N_("Sequential"), WEFT_COLUMN_SHARE},
        {WEFT_INCOMPLETE, N_("Left Out"), WEFT_COLUMN_COUNT},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    Source *source = source_new(output, experiment);
    g_auto(Usage) usage = usage_measure(source, range);

    for (Quantity quantity = 0; quantity < N_QUANTITIES; quantity++)
        append_row(table, source, quantity, &usage.of[quantity]);
    source_free(&source->base);
    return table;
}

static const struct {
    const char *title;
    Quantity quantities[2];
    const char *names[2]; /* the second may be NULL */
    const char *weighted;
} panels[] = {
    {N_("Session Length"), {SESSION_LENGTH}, {N_("Sessions")}, N_("Weighted by time")},
    {N_("Time Between Opens"), {OPEN_GAP, REOPEN_GAP}, {N_("Any file"), N_("The same file")}},
    {N_("Request Size"), {READ_SIZE, WRITE_SIZE}, {N_("Reads"), N_("Writes")}, N_("Weighted by bytes")},
};

static char *
describe_index(const WeftTail *tail)
{
    WeftTailFigures figures = weft_tail_get_figures(tail);

    if (isnan(figures.index))
        return NULL;
    return g_strdup_printf("α %.3g ± %.3g%s%s", figures.index, figures.index_error, figures.is_heavy ? ", " : "",
                           figures.is_heavy ? _("heavy") : "");
}

static void
add_panels(const Source *source, WeftRange range, gboolean is_survival, GArray *all)
{
    g_auto(Usage) usage = usage_measure(source, range);

    for (gsize i = 0; i < G_N_ELEMENTS(panels); i++) {
        WeftCurvePanel *panel = weft_curve_panels_add(
            all, is_survival ? (WeftCurvePanel){panels[i].title, quantities[panels[i].quantities[0]].unit, TRUE,
                                                .caption = N_("share ≥ x"), .absence = N_("Nothing in this range")}
                             : (WeftCurvePanel){panels[i].title, "", .threshold = WEFT_HEAVY_TAIL_INDEX,
                                                .caption = N_("α of the k largest"),
                                                .absence = N_("Too few different values")});
        guint n_curves = panels[i].names[1] != NULL ? 2 : 1;

        for (guint j = 0; j < n_curves; j++) {
            const WeftTail *tail = usage.of[panels[i].quantities[j]].tail;

            weft_curve_panel_take(
                panel, (WeftCurve){panels[i].names[j], describe_index(tail), j, FALSE,
                                   is_survival ? weft_tail_dup_survival(tail, FALSE) : weft_tail_dup_indices(tail)});
        }
        for (guint j = 0; j < n_curves && is_survival && panels[i].weighted != NULL; j++)
            weft_curve_panel_take(panel,
                                  (WeftCurve){panels[i].weighted, NULL, j, TRUE,
                                              weft_tail_dup_survival(usage.of[panels[i].quantities[j]].tail, TRUE)});
    }
}

static void
measure_tails(const WeftCurves *curves, WeftRange range, GArray *all)
{
    add_panels((const Source *)curves, range, TRUE, all);
}

static void
measure_indices(const WeftCurves *curves, WeftRange range, GArray *all)
{
    add_panels((const Source *)curves, range, FALSE, all);
}

WeftDistribution *
weft_files_build_tails(const WeftOutput *output, WeftExperiment *experiment)
{
    Source *source = source_new(output, experiment);

    source->base.measure = measure_tails;
    return weft_distribution_new_for_curves(&source->base);
}

WeftDistribution *
weft_files_build_indices(const WeftOutput *output, WeftExperiment *experiment)
{
    Source *source = source_new(output, experiment);

    source->base.measure = measure_indices;
    return weft_distribution_new_for_curves(&source->base);
}
