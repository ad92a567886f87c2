#include "scatter.h"

#include "segment-names.h"

#define MAX_LEVELS 12

typedef struct {
    guint32 n_in_all, n_in_range;
    guint8 key;
} Name;

/* Reads what is plotted upwards. */
typedef struct {
    const char *name; /* of the field, or NULL */
    const WeftSegmentSlice *slice;
    WeftSegmentField field;
} Heights;

/* Negative for a segment that has none. */
static inline gint64
get_height(Heights *self, const WeftSegmentIter *iter)
{
    if (G_LIKELY(self->name == NULL))
        return weft_range_length(iter->span);
    if (self->slice != iter->place.slice) {
        self->slice = iter->place.slice;
        self->field =
            weft_segment_slice_get_field(self->slice, weft_segments_find_field(iter->place.part->segments, self->name));
    }

    WeftDatum datum = weft_segment_field_get(&self->field, iter->place.index);

    return datum.kind == WEFT_DATUM_INT || datum.kind == WEFT_DATUM_LONG ? MIN(datum.integer, WEFT_MAX_TIME_NS / 4)
                                                                         : -1;
}

static void
round_out_values(WeftScatter *self, gint64 least, gint64 most)
{
    least = MIN(least, most);
    self->step = weft_durations_round_out(0, (most - least) / MAX_LEVELS).end_ns;
    self->durations = (WeftRange){least / self->step * self->step, (most / self->step + 1) * self->step};
}

/* One pass over the whole set, for the extent of the durations and how common each name is. */
static GArray *
survey(WeftScatter *self, const WeftSegmentSet *set, WeftRange range, WeftScatterSize size, WeftSegmentNames *numbers)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(Name));
    WeftSegmentIter iter = weft_segment_iter_make(set, (WeftRange){G_MININT64, G_MAXINT64});
    gint64 shortest_ns = G_MAXINT64, longest_ns = 0;
    Heights heights = {size.field};

    while (weft_segment_iter_next(&iter)) {
        guint32 number = weft_segment_names_find(numbers, iter.place);
        gint64 duration_ns = get_height(&heights, &iter);

        if (number == names->len)
            g_array_append_vals(names, &(Name){.key = WEFT_SCATTER_OTHERS}, 1);
        g_array_index(names, Name, number).n_in_all++;
        if (!weft_segment_overlaps(iter.span, range) || duration_ns < 0)
            continue;
        g_array_index(names, Name, number).n_in_range++;
        self->n_zero_rows |= duration_ns == 0 ? size.n_zero_rows : 0;
        shortest_ns = duration_ns > 0 || size.field != NULL ? MIN(shortest_ns, duration_ns) : shortest_ns;
        longest_ns = MAX(longest_ns, duration_ns);
    }
    if (size.field != NULL)
        round_out_values(self, shortest_ns, longest_ns);
    else
        self->durations = weft_durations_round_out(shortest_ns, longest_ns);
    return names;
}

static guint32
get_count(const Name *name, gboolean is_in_range)
{
    return is_in_range ? name->n_in_range : name->n_in_all;
}

/* Fills @top with the commonest names first, and then NULL. */
static void
find_commonest(GArray *names, gboolean is_in_range, Name *top[WEFT_MAX_SCATTER_NAMES + 1])
{
    for (guint i = 0; i < names->len; i++) {
        Name *name = &g_array_index(names, Name, i);
        guint at = WEFT_MAX_SCATTER_NAMES;

        for (; at > 0 && get_count(name, is_in_range) > (top[at - 1] != NULL ? get_count(top[at - 1], is_in_range) : 0);
             at--)
            top[at] = top[at - 1];
        top[at] = name;
    }
    top[WEFT_MAX_SCATTER_NAMES] = NULL;
}

static void
assign_keys(WeftScatter *self, GArray *names, const GPtrArray *texts)
{
    Name *overall[WEFT_MAX_SCATTER_NAMES + 1] = {NULL}, *shown[WEFT_MAX_SCATTER_NAMES + 1] = {NULL};
    guint taken = 0;

    find_commonest(names, FALSE, overall);
    find_commonest(names, TRUE, shown);
    for (Name **name = shown; *name != NULL; name++) {
        for (guint8 key = 0; overall[key] != NULL; key++)
            (*name)->key = overall[key] == *name ? key : (*name)->key;
        taken |= 1u << (*name)->key;
    }
    for (Name **name = shown; *name != NULL; name++) {
        if ((*name)->key == WEFT_SCATTER_OTHERS)
            (*name)->key = (guint8)__builtin_ctz(~taken);
        taken |= 1u << (*name)->key;
    }
    for (guint i = 0; i < names->len; i++) {
        const Name *name = &g_array_index(names, Name, i);

        if (name->key != WEFT_SCATTER_OTHERS)
            self->keys[name->key].name = texts->pdata[i];
        else
            self->n_other_names += name->n_in_range > 0;
        self->keys[name->key].count += name->n_in_range;
        self->count += name->n_in_range;
    }
}

/* By the same arithmetic as a timeline's, so that the two line up. */
static inline guint
find_column(WeftRange times, guint n_columns, gint64 time_ns)
{
    double x = (double)(time_ns - times.start_ns) * n_columns / (double)weft_range_length(times);

    return (guint)CLAMP(x, 0, n_columns - 1);
}

WeftScatter *
weft_scatter_new(const WeftSegmentSet *set, WeftRange range, WeftRange times, WeftScatterSize size)
{
    guint n_columns = size.n_columns, n_rows = size.n_rows;
    WeftScatter *self = g_new(WeftScatter, 1);

    *self = (WeftScatter){times, n_columns, .cells = g_new0(WeftSegmentHeap, (gsize)n_columns * n_rows),
                          .cell_keys = g_new0(guint8, (gsize)n_columns * n_rows)};

    g_auto(WeftSegmentNames) numbers = weft_segment_names_make();
    g_autoptr(GArray) names = survey(self, set, range, size, &numbers);
    WeftSegmentIter iter = weft_segment_iter_make(set, range);
    Heights heights = {size.field};

    self->rows = size.field != NULL
                     ? weft_ladder_new_linear(self->durations, n_rows)
                     : weft_ladder_new_even(self->durations, n_rows - self->n_zero_rows, self->n_zero_rows);
    assign_keys(self, names, numbers.names);
    while (weft_segment_iter_next(&iter)) {
        gint64 height = get_height(&heights, &iter);

        if (height < 0)
            continue;

        gsize index = weft_scatter_index(self, find_column(times, n_columns, iter.span.start_ns),
                                         weft_ladder_find(self->rows, height));

        if (weft_segment_heap_add(&self->cells[index], &iter))
            self->cell_keys[index] = g_array_index(names, Name, weft_segment_names_find(&numbers, iter.place)).key;
    }
    return self;
}

void
weft_scatter_free(WeftScatter *self)
{
    g_free(self->rows);
    g_free(self->cells);
    g_free(self->cell_keys);
    g_free(self);
}

/* The first time that falls in @column or after it. */
static gint64
find_edge(const WeftScatter *self, guint column)
{
    WeftRange within = self->times;

    if (column == 0 || column == self->n_columns)
        return column == 0 ? G_MININT64 : G_MAXINT64;
    while (!weft_range_is_empty(within)) {
        gint64 middle_ns = within.start_ns + weft_range_length(within) / 2;

        if (find_column(self->times, self->n_columns, middle_ns) < column)
            within.start_ns = middle_ns + 1;
        else
            within.end_ns = middle_ns;
    }
    return within.start_ns;
}

WeftSegmentPick
weft_scatter_pick(const WeftScatter *self, guint first_column, guint last_column, guint first_row, guint last_row)
{
    return (WeftSegmentPick){{find_edge(self, first_column), find_edge(self, last_column + 1)},
                             {self->rows->edges_ns[first_row], self->rows->edges_ns[last_row + 1]}};
}
