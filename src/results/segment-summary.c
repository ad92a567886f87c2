#include "radix-sort.h"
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

typedef struct {
    guint64 count;
    guint64 n_incomplete;
    guint64 n_passed; /* of its durations, on the way up through all */
    __extension__ unsigned __int128 total_ns;
    gint64 min_ns, p50_ns, p99_ns, max_ns;
    guint32 longest; /* its row */
} Group;

typedef struct {
    const WeftSegmentSet *set;
    WeftSegmentGroups *keys;
    GArray *groups;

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

/* Returns how many @items it filled, each with a duration and its group. */
static gsize
gather(Summary *self, WeftRange range, WeftSortItem *items)
{
    WeftSegmentIter iter = weft_segment_iter_make(self->set, range);
    const WeftSegmentSlice *slice = NULL;
    WeftColumn marks = weft_column_constant(0);
    gsize count = 0;

    while (weft_segment_iter_next(&iter)) {
        WeftSortItem item = {(guint64)weft_range_length(iter.span), weft_segment_groups_find(self->keys, iter.place)};
        Group *group = ensure_group(self, item.tag);

        if (G_UNLIKELY(iter.place.slice != slice)) {
            slice = iter.place.slice;
            marks = weft_segment_set_get_marks(self->set, iter.place);
        }
        if (G_UNLIKELY(weft_column_get(&marks, iter.place.index) != 0)) {
            group->n_incomplete++;
            continue;
        }
        if (group->count++ == 0 || (gint64)item.key > group->max_ns) {
            group->max_ns = (gint64)item.key;
            group->longest = weft_segment_place_get_row(iter.place);
        }
        group->total_ns += item.key;
        items[count++] = item;
    }
    return count;
}

static void
measure(Summary *self, WeftRange range)
{
    g_autofree WeftSortItem *items = weft_sort_items_new(self->set->n_rows);
    gsize count = gather(self, range, items);

    weft_radix_sort(items, count);
    for (const WeftSortItem *item = items; item < items + count; item++) {
        Group *group = &g_array_index(self->groups, Group, item->tag);
        guint64 rank = ++group->n_passed;

        if (rank == 1)
            group->min_ns = (gint64)item->key;
        if (rank == (group->count + 1) / 2)
            group->p50_ns = (gint64)item->key;
        if (rank == (group->count * 99 + 99) / 100)
            group->p99_ns = (gint64)item->key;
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
        (gint64)group->count, (gint64)MIN(group->total_ns, G_MAXINT64),
        group->min_ns,        (gint64)((group->total_ns + group->count / 2) / group->count),
        group->p50_ns,        group->p99_ns,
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
        cells[count++] = weft_table_integer(values[i]);
    cells[count] = weft_table_integer((gint64)group->n_incomplete);
    weft_table_append(table, cells);
    weft_table_set_lead(table, weft_segment_set_get_lead(self->set, group->longest));
}

WeftTable *
weft_segment_set_summarize(const WeftSegmentSet *set, WeftRange range, WeftTableColumn part_column, const char *by)
{
    g_autoptr(WeftSegmentGroups) keys = weft_segment_groups_new(set, by);
    g_autoptr(GArray) groups = g_array_new(FALSE, TRUE, sizeof(Group));
    Summary self = {set, keys, groups};

    measure(&self, range);

    WeftTable *table = make_table(&self, part_column, by);

    for (guint32 i = 0; i < groups->len; i++) {
        if (g_array_index(groups, Group, i).count > 0)
            add_group(&self, table, i);
    }
    weft_table_sort(table, (guint)(self.has_part + self.has_value + 2), TRUE);
    return table;
}
