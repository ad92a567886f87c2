#include "links.h"

#include "time-search.h"

/* A link may be learned a little late, so the ranges of neighbouring slices can overlap. */
typedef struct {
    WeftRange range;
    const WeftLink *links;
    const guint16 *by_end[2];
    guint count;
    gint64 reach_ns; /* the latest end of this slice and those before it */
    gint64 floor_ns; /* the earliest start of this slice and those after it */
} Slice;

struct WeftLinks {
    guint n_slices;
    Slice slices[];
};

WeftLinks *
weft_links_new(const GArray *slices)
{
    WeftLinks *self = g_malloc(sizeof *self + slices->len * sizeof(Slice));

    self->n_slices = slices->len;
    for (guint i = 0; i < slices->len; i++) {
        const WeftBlock *block = &g_array_index(slices, WeftBlock, i);
        const WeftLink *links = (const WeftLink *)block->data;
        guint count = (guint)(block->size / (sizeof(WeftLink) + 2 * sizeof(guint16)));
        const guint16 *indices = (const guint16 *)(links + count);

        self->slices[i] =
            (Slice){{links[0].time_ns, links[count - 1].time_ns + 1}, links, {indices, indices + count}, count};
        self->slices[i].reach_ns = MAX(self->slices[i].range.end_ns, i > 0 ? self->slices[i - 1].reach_ns : G_MININT64);
    }
    for (guint i = slices->len; i-- > 0;)
        self->slices[i].floor_ns =
            MIN(self->slices[i].range.start_ns, i + 1 < slices->len ? self->slices[i + 1].floor_ns : G_MAXINT64);
    return self;
}

void
weft_links_free(WeftLinks *self)
{
    g_free(self);
}

static guint
count_before(const Slice *slice, gint64 time_ns)
{
    guint low = 0;

    if (time_ns >= slice->range.end_ns)
        return slice->count;
    for (guint high = time_ns <= slice->range.start_ns ? 0 : slice->count; low < high;) {
        guint middle = low + (high - low) / 2;

        if (slice->links[middle].time_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint64
weft_links_count(const WeftLinks *self, WeftRange range)
{
    guint64 count = 0;

    for (guint i = 0; i < self->n_slices && !weft_range_is_empty(range); i++)
        count += count_before(&self->slices[i], range.end_ns) - count_before(&self->slices[i], range.start_ns);
    return count;
}

void
weft_links_collect(const WeftLinks *self, WeftRange range, GArray *out)
{
    for (const Slice *slice = self->slices; slice < self->slices + self->n_slices; slice++) {
        guint first = count_before(slice, range.start_ns);
        guint end = count_before(slice, range.end_ns);

        if (first < end)
            g_array_append_vals(out, slice->links + first, end - first);
    }
}

static const WeftLink *
get_by_end(const Slice *slice, WeftLinkEnd end, guint place)
{
    return &slice->links[slice->by_end[end][place]];
}

/* The first place in [@low, @high) of the index for @query that is not before its links from @time_ns on. */
static guint
find_place(const Slice *slice, WeftLinkQuery query, gint64 time_ns, guint low, guint high)
{
    guint64 wanted = weft_link_key(query.node, query.kind);

    while (low < high) {
        guint middle = low + (high - low) / 2;
        const WeftLink *link = get_by_end(slice, query.end, middle);
        guint64 key = weft_link_get_key(link, query.end);

        if (key < wanted || (key == wanted && link->time_ns < time_ns))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void
weft_links_collect_per_pixel(const WeftLinks *self, WeftLinkQuery query, const WeftPixelGrid *grid, GArray *out)
{
    WeftRange left = grid->range;

    for (const Slice *slice = self->slices; slice < self->slices + self->n_slices; slice++) {
        /* A search is a chain of cache misses, so none is made for the end, or past the slice. */
        for (guint at = 0; weft_range_overlaps(slice->range, left) &&
                           (at = find_place(slice, query, left.start_ns, at, slice->count)) < slice->count;) {
            const WeftLink *link = get_by_end(slice, query.end, at);

            if (weft_link_get_key(link, query.end) != weft_link_key(query.node, query.kind) ||
                link->time_ns >= left.end_ns)
                break;
            g_array_append_vals(out, link, 1);
            left.start_ns = grid->edges_ns[weft_pixel_grid_find_edge(grid, link->time_ns + 1)];
        }
    }
}

static const WeftLink *
find_last_in_slice(const Slice *slice, WeftLinkQuery query, WeftRange range)
{
    guint end = find_place(slice, query, range.end_ns, 0, slice->count);
    const WeftLink *link = end > 0 ? get_by_end(slice, query.end, end - 1) : NULL;

    return link != NULL && weft_link_get_key(link, query.end) == weft_link_key(query.node, query.kind) &&
                   link->time_ns >= range.start_ns
               ? link
               : NULL;
}

const WeftLink *
weft_links_find_last(const WeftLinks *self, WeftLinkQuery query, WeftRange range)
{
    const WeftLink *last = NULL;

    if (self->n_slices == 0)
        return NULL;
    for (const Slice *slice = self->slices + weft_times_count_before(&self->slices->reach_ns, self->n_slices,
                                                                     sizeof(Slice), range.start_ns);
         slice < self->slices + self->n_slices && slice->floor_ns < range.end_ns; slice++) {
        const WeftLink *link =
            weft_range_overlaps(slice->range, range) ? find_last_in_slice(slice, query, range) : NULL;

        if (link != NULL) {
            last = link;
            range.start_ns = link->time_ns;
        }
    }
    return last;
}
