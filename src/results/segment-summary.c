#include "percentiles.h"
#include "segment-groups.h"
#include "segment-tables.h"

#include <glib/gi18n.h>

#define MAX_COLUMNS 11
#define N_AMOUNTS 7

static const WeftTableColumn amounts[N_AMOUNTS] = {
    {"count", N_("Count"), WEFT_COLUMN_COUNT},       {"total_ns", N_("Total"), WEFT_COLUMN_DURATION},
    {"min_ns", N_("Minimum"), WEFT_COLUMN_DURATION}, {"mean_ns", N_("Mean"), WEFT_COLUMN_DURATION},
    {"p50_ns", N_("Median"), WEFT_COLUMN_DURATION},  {"p99_ns", N_("99th Percentile"), WEFT_COLUMN_DURATION},
    {"max_ns", N_("Maximum"), WEFT_COLUMN_DURATION},
};

static const guint percents[] = {50, 99};

typedef struct {
    guint64 count;
    guint64 n_incomplete;
    __extension__ unsigned __int128 total_ns;
    gint64 min_ns, max_ns;
    guint32 longest; /* its row */
} Group;

typedef struct {
    const WeftSegmentSet *set;
    WeftSegmentGroups *keys;
    GArray *groups;
    WeftPercentiles *percentiles;

    /* Which columns there are, beside the name and the amounts. */
    gboolean has_part;
    gboolean has_value;
    gboolean has_integers;
    gboolean has_incomplete;
} Summary;

static inline Group *
ensure_group(Summary *self, guint32 number)
{
    if (G_UNLIKELY(number == self->groups->len))
        g_array_set_size(self->groups, number + 1);
    return &g_array_index(self->groups, Group, number);
}

static inline void
count_segment(Group *group, const WeftSegmentIter *iter)
{
    gint64 duration_ns = weft_range_length(iter->span);

    if (group->count == 0 || duration_ns > group->max_ns) {
        group->max_ns = duration_ns;
        group->longest = weft_segment_place_get_row(iter->place);
    }
    group->min_ns = group->count++ == 0 ? duration_ns : MIN(group->min_ns, duration_ns);
    group->total_ns += (guint64)duration_ns;
}

static void
make_pass(Summary *self, WeftRange range, gboolean is_first)
{
    WeftSegmentIter iter = weft_segment_iter_make(self->set, range);
    const WeftSegmentSlice *slice = NULL;
    WeftSegmentMarks marks = {weft_column_constant(0), weft_column_constant(0)};

    while (weft_segment_iter_next(&iter)) {
        guint32 number = weft_segment_groups_find(self->keys, iter.place);

        if (G_UNLIKELY(iter.place.slice != slice)) {
            slice = iter.place.slice;
            marks = weft_segment_set_get_marks(self->set, iter.place);
        }
        if (G_UNLIKELY(weft_segment_marks_leave_out(&marks, iter.place.index))) {
            ensure_group(self, number)->n_incomplete += (guint)is_first;
            continue;
        }
        if (is_first)
            count_segment(ensure_group(self, number), &iter);
        weft_percentiles_add(self->percentiles, number, weft_range_length(iter.span));
    }
}

/* `name` is what a group reads as, whatever it goes by. People are shown the column itself in its place. */
static WeftTable *
make_table(Summary *self, WeftTableColumn part_column, const char *by)
{
    const WeftTableColumn *described = weft_segment_set_describe(self->set, by);
    WeftTableColumn columns[MAX_COLUMNS], value = {by, described != NULL ? described->title : by, WEFT_COLUMN_TEXT};
    guint count = 0;

    self->has_value = !g_str_equal(by, "name");
    for (guint i = 0; i < N_AMOUNTS; i++)
        self->has_value &= !g_str_equal(by, amounts[i].name);
    self->has_integers = self->has_value && self->groups->len > 0;
    self->has_incomplete =
        weft_segment_set_describe(self->set, WEFT_INCOMPLETE) != NULL && !g_str_equal(by, WEFT_INCOMPLETE);
    for (guint32 i = 0; i < self->groups->len; i++) {
        WeftSegmentGroup key = weft_segment_groups_get(self->keys, i);

        self->has_part |= key.part != NULL;
        self->has_integers &= key.text == NULL || key.value.kind == WEFT_DATUM_INT || key.value.kind == WEFT_DATUM_LONG;
    }
    if (self->has_integers)
        value.kind = described != NULL ? described->kind : WEFT_COLUMN_ID;
    if (self->has_part)
        columns[count++] = part_column;
    if (self->has_value)
        columns[count++] = value;
    columns[count++] = (WeftTableColumn){"name", N_("Name"), WEFT_COLUMN_TEXT, .is_for_programs = self->has_value};
    for (guint i = 0; i < N_AMOUNTS; i++)
        columns[count++] = amounts[i];
    if (self->has_incomplete)
        columns[count++] = (WeftTableColumn){WEFT_INCOMPLETE, N_("Left Out"), WEFT_COLUMN_COUNT};
    return weft_table_new_with_copies(columns, count);
}

static void
add_group(const Summary *self, WeftTable *table, guint32 number)
{
    const Group *group = &g_array_index(self->groups, Group, number);
    WeftSegmentGroup key = weft_segment_groups_get(self->keys, number);
    const gint64 values[N_AMOUNTS] = {
        (gint64)group->count,
        (gint64)MIN(group->total_ns, G_MAXINT64),
        group->min_ns,
        (gint64)((group->total_ns + group->count / 2) / MAX(group->count, 1)),
        group->count > 0 ? weft_percentiles_get(self->percentiles, number, 0) : 0,
        group->count > 0 ? weft_percentiles_get(self->percentiles, number, 1) : 0,
        group->max_ns,
    };
    WeftTableCell cells[MAX_COLUMNS];
    guint count = 0;

    if (self->has_part)
        cells[count++] = weft_table_text(key.part);
    if (self->has_value)
        cells[count++] =
            self->has_integers && key.text != NULL ? weft_table_integer(key.value.integer) : weft_table_text(key.text);
    cells[count++] = weft_table_text(key.text);
    for (guint i = 0; i < N_AMOUNTS; i++)
        cells[count++] = i == 0 || group->count > 0 ? weft_table_integer(values[i]) : weft_table_null();
    cells[count] = weft_table_integer((gint64)group->n_incomplete);
    weft_table_append(table, cells);
    if (group->count > 0)
        weft_table_set_lead(table, weft_segment_set_get_lead(self->set, group->longest));
}

WeftTable *
weft_segment_set_summarize(const WeftSegmentSet *set, WeftRange range, WeftTableColumn part_column, const char *by)
{
    g_autoptr(WeftSegmentGroups) keys = weft_segment_groups_new(set, by);
    g_autoptr(GArray) groups = g_array_new(FALSE, TRUE, sizeof(Group));
    g_autoptr(WeftPercentiles) percentiles = weft_percentiles_new(percents, G_N_ELEMENTS(percents));
    Summary self = {set, keys, groups, percentiles};

    /* What is never timed, as minor faults are, would else seem not to have happened. */
    gboolean lists_all = weft_segment_set_describe(set, WEFT_TIMED) != NULL;

    make_pass(&self, range, TRUE);
    while (weft_percentiles_end_pass(percentiles))
        make_pass(&self, range, FALSE);

    WeftTable *table = make_table(&self, part_column, by);

    for (guint32 i = 0; i < groups->len; i++) {
        if (g_array_index(groups, Group, i).count > 0 || lists_all)
            add_group(&self, table, i);
    }
    weft_table_sort(table, (guint)(self.has_part + self.has_value + 2), TRUE);
    return table;
}
