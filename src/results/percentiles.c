#include "percentiles.h"

#define BIN_BITS 11
#define N_BINS (1u << BIN_BITS)
#define MAX_KEPT (N_BINS / 2)

/* For the value of one rank. A pass keeps the values within its bounds if they are few, and else counts them in bins.
 */
typedef struct {
    gint64 low, high; /* inclusive; the same once it is found */
    guint32 n_within;
    guint32 rank; /* among those, from 0 */
    guint32 n_kept;
    guint shift;
    gint64 *kept;  /* or NULL */
    guint32 *bins; /* likewise */
} Search;

struct WeftPercentiles {
    const guint *percents;
    guint n_percents;
    gboolean is_surveyed;
    GArray *searches; /* by group, then by percent. The first pass fills only each group's first. */
};

static void
search_clear(gpointer data)
{
    g_clear_pointer(&((Search *)data)->kept, g_free);
    g_clear_pointer(&((Search *)data)->bins, g_free);
}

WeftPercentiles *
weft_percentiles_new(const guint *percents, guint n_percents)
{
    WeftPercentiles *self = g_new(WeftPercentiles, 1);

    *self = (WeftPercentiles){percents, n_percents, FALSE, g_array_new(FALSE, TRUE, sizeof(Search))};
    g_array_set_clear_func(self->searches, search_clear);
    return self;
}

void
weft_percentiles_free(WeftPercentiles *self)
{
    g_array_unref(self->searches);
    g_free(self);
}

static Search *
get_searches(const WeftPercentiles *self, guint32 group)
{
    return &g_array_index(self->searches, Search, (gsize)group * self->n_percents);
}

static void
survey(WeftPercentiles *self, guint32 group, gint64 value)
{
    if (G_UNLIKELY(group * self->n_percents >= self->searches->len))
        g_array_set_size(self->searches, (group + 1) * self->n_percents);

    Search *all = get_searches(self, group);

    all->low = all->n_within++ == 0 ? value : MIN(all->low, value);
    all->high = MAX(all->high, value);
}

void
weft_percentiles_add(WeftPercentiles *self, guint32 group, gint64 value)
{
    if (!self->is_surveyed) {
        survey(self, group, value);
        return;
    }
    for (Search *search = get_searches(self, group), *end = search + self->n_percents; search < end; search++) {
        guint64 offset = (guint64)(value - search->low);
        gboolean is_within = offset <= (guint64)(search->high - search->low);

        if (search->bins != NULL)
            search->bins[offset >> search->shift & (N_BINS - 1)] += (guint32)is_within;
        else if (search->kept != NULL && is_within)
            search->kept[search->n_kept++] = value;
    }
}

/* Hoare's selection. It reorders @values. */
static gint64
select_rank(gint64 *values, int count, int rank)
{
    for (int first = 0, last = count - 1; first < last;) {
        gint64 pivot = values[rank];
        int up = first, down = last;

        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (values[down] > pivot)
                down--;
            if (up <= down) {
                gint64 moved = values[up];

                values[up++] = values[down];
                values[down--] = moved;
            }
        }
        first = down < rank ? up : first;
        last = up > rank ? down : last;
    }
    return values[rank];
}

static void
narrow(Search *self)
{
    if (self->kept != NULL) {
        self->low = self->high = select_rank(self->kept, (int)self->n_kept, (int)self->rank);
    } else if (self->bins != NULL) {
        guint bin = 0;

        for (; self->rank >= self->bins[bin]; bin++)
            self->rank -= self->bins[bin];
        self->n_within = self->bins[bin];
        self->low += (gint64)bin << self->shift;
        self->high = self->low + MIN(self->high - self->low, ((gint64)1 << self->shift) - 1);
    }
    search_clear(self);
}

/* FALSE if it is found. */
static gboolean
prepare(Search *self)
{
    if (self->low == self->high)
        return FALSE;
    self->shift = MAX(g_bit_storage((guint64)(self->high - self->low)), BIN_BITS) - BIN_BITS;
    if (self->n_within <= MAX_KEPT)
        self->kept = g_new(gint64, self->n_within);
    else
        self->bins = g_new0(guint32, N_BINS);
    return TRUE;
}

gboolean
weft_percentiles_end_pass(WeftPercentiles *self)
{
    gboolean needs_more = FALSE;

    for (guint32 group = 0; group < self->searches->len / self->n_percents; group++) {
        Search *searches = get_searches(self, group), all = *searches;

        for (guint i = 0; i < self->n_percents && all.n_within > 0; i++) {
            if (self->is_surveyed)
                narrow(&searches[i]);
            else
                searches[i] = (Search){self->percents[i] == 100 ? all.high : all.low, all.high, all.n_within,
                                       (guint32)(((guint64)all.n_within * self->percents[i] - 1) / 100)};
            needs_more |= prepare(&searches[i]);
        }
    }
    self->is_surveyed = TRUE;
    return needs_more;
}

gint64
weft_percentiles_get(const WeftPercentiles *self, guint32 group, guint index)
{
    return get_searches(self, group)[index].low;
}
