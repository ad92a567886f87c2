#include "row-choices.h"

#include "order.h"
#include "unfolding.h"

#include <string.h>

const char *const weft_row_order_names[] = {"tree", "name", "number", "start", "activity", NULL};

WeftRowChoices *
weft_row_choices_new(void)
{
    WeftRowChoices *self = g_new0(WeftRowChoices, 1);

    self->pinned = g_array_new(FALSE, FALSE, sizeof(guint64));
    self->hidden = g_array_new(FALSE, FALSE, sizeof(guint64));
    self->toggled = g_array_new(FALSE, FALSE, sizeof(guint64));
    return self;
}

WeftRowChoices *
weft_row_choices_copy(const WeftRowChoices *self)
{
    WeftRowChoices *copy = weft_row_choices_new();

    g_array_append_vals(copy->pinned, self->pinned->data, self->pinned->len);
    g_array_append_vals(copy->hidden, self->hidden->data, self->hidden->len);
    g_array_append_vals(copy->toggled, self->toggled->data, self->toggled->len);
    copy->order = self->order;
    return copy;
}

void
weft_row_choices_free(WeftRowChoices *self)
{
    g_array_unref(self->pinned);
    g_array_unref(self->hidden);
    g_array_unref(self->toggled);
    g_free(self);
}

gboolean
weft_row_keys_equal(const GArray *a, const GArray *b)
{
    return a->len == b->len && (a->len == 0 || memcmp(a->data, b->data, a->len * sizeof(guint64)) == 0);
}

gboolean
weft_row_choices_equal(const WeftRowChoices *self, const WeftRowChoices *other)
{
    return self->order == other->order && weft_row_keys_equal(self->pinned, other->pinned) &&
           weft_row_keys_equal(self->hidden, other->hidden) && weft_row_keys_equal(self->toggled, other->toggled);
}

static int
compare_keys(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(*(const guint64 *)a, *(const guint64 *)b);
}

void
weft_row_choices_fold_all(WeftRowChoices *self, const WeftTimeline *timeline, gboolean is_folded)
{
    g_array_set_size(self->toggled, 0);
    for (guint i = 0; i < timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        if (row->n_descendants > 0 && !row->starts_collapsed != !is_folded)
            g_array_append_vals(self->toggled, &row->key, 1);
    }
    g_array_sort(self->toggled, compare_keys);
}

static guint
count_below(const GArray *keys, guint64 key)
{
    guint low = 0;

    for (guint high = keys->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(keys, guint64, middle) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gboolean
weft_row_keys_have(const GArray *keys, guint64 key)
{
    guint index = count_below(keys, key);

    return index < keys->len && g_array_index(keys, guint64, index) == key;
}

void
weft_row_keys_set(GArray *keys, guint64 key, gboolean is_member)
{
    if (is_member && !weft_row_keys_have(keys, key))
        g_array_insert_val(keys, count_below(keys, key), key);
    else if (!is_member && weft_row_keys_have(keys, key))
        g_array_remove_index(keys, count_below(keys, key));
}

typedef struct {
    const WeftTimeline *timeline;
    WeftRowOrder order;
    double *measures; /* by row; the least comes first */
} Sorting;

static gint64
measure_activity(const WeftRow *row)
{
    gint64 totals_ns[WEFT_MAX_STATES], sum_ns = 0;

    if (weft_history_get_type(row->history, row->attribute)->summary == WEFT_SUMMARY_NONE)
        return 0;
    weft_history_sum(row->history, row->attribute, weft_history_get_extent(row->history, row->attribute), totals_ns);
    for (guint state = 0; state < WEFT_MAX_STATES; state++) {
        WeftLook look = weft_row_get_state(row, state)->look;

        if (look == WEFT_LOOK_HOLDER || (look != WEFT_LOOK_NONE && look < WEFT_LOOK_PREEMPTED))
            sum_ns += totals_ns[state];
    }
    return sum_ns;
}

static double *
measure_rows(const WeftTimeline *timeline, WeftRowOrder order)
{
    double *measures = g_new0(double, timeline->rows->len);

    for (guint i = timeline->rows->len; order == WEFT_ROWS_BY_ACTIVITY && i-- > 0;) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        measures[i] -= row->history != NULL && !weft_row_is_lent(row, timeline) ? (double)measure_activity(row) : 0;
        if (row->parent != WEFT_NO_ROW)
            measures[row->parent] += measures[i];
    }
    return measures;
}

static gint64
get_start(const WeftRow *row)
{
    return row->history != NULL ? weft_history_get_extent(row->history, row->attribute).start_ns : G_MININT64;
}

static int
compare_names(const char *a, const char *b)
{
    g_autofree char *lower_a = g_ascii_strdown(a, -1);
    g_autofree char *lower_b = g_ascii_strdown(b, -1);

    return strverscmp(lower_a, lower_b);
}

/* Brings siblings together, in their order. */
static int
compare_rows(gconstpointer a, gconstpointer b, gpointer data)
{
    const Sorting *sorting = data;
    guint index_a = *(const guint *)a, index_b = *(const guint *)b;
    const WeftRow *row_a = weft_timeline_get_row(sorting->timeline, index_a);
    const WeftRow *row_b = weft_timeline_get_row(sorting->timeline, index_b);
    double measure_a = sorting->measures[index_a], measure_b = sorting->measures[index_b];

    if (row_a->parent != row_b->parent)
        return WEFT_COMPARE(row_a->parent, row_b->parent);

    /* What is unfolded stays right beneath its thread, and in its own order. */
    if (weft_row_is_lent(row_a, sorting->timeline) || weft_row_is_lent(row_b, sorting->timeline))
        return WEFT_COMPARE(index_a, index_b);
    if (sorting->order == WEFT_ROWS_BY_NAME)
        return compare_names(row_a->name, row_b->name);
    if (sorting->order == WEFT_ROWS_BY_NUMBER)
        return strverscmp(row_a->note, row_b->note);
    if (sorting->order == WEFT_ROWS_BY_START)
        return WEFT_COMPARE(get_start(row_a), get_start(row_b));
    return WEFT_COMPARE(measure_a, measure_b);
}

GArray *
weft_rows_dup_order(const WeftTimeline *timeline, WeftRowOrder order)
{
    guint n_rows = timeline->rows->len, parent = WEFT_NO_ROW, used = 0;
    GArray *rows = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(guint)), n_rows);
    g_autofree double *measures = measure_rows(timeline, order);
    g_autofree guint *places = g_new0(guint, n_rows);

    for (guint i = 0; i < n_rows; i++)
        g_array_index(rows, guint, i) = i;
    g_array_sort_with_data(rows, compare_rows, &(Sorting){timeline, order, measures});

    /* First each row's place under its parent, and then in all. */
    for (guint i = 0; i < n_rows; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, g_array_index(rows, guint, i));

        used = row->parent == parent ? used : 0;
        parent = row->parent;
        places[g_array_index(rows, guint, i)] = used;
        used += 1 + row->n_descendants;
    }
    for (guint i = 0; i < n_rows; i++) {
        parent = weft_timeline_get_row(timeline, i)->parent;
        places[i] += parent != WEFT_NO_ROW ? places[parent] + 1 : 0;
        g_array_index(rows, guint, places[i]) = i;
    }
    return rows;
}
