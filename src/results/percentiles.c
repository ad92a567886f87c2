#include "percentiles.h"

#define BIN_BITS 11
#define N_BINS (1u << BIN_BITS)
#define MAX_KEPT (N_BINS / 2)

/* The first pass knows no bounds, so its bins widen with the values: each power of two has 2⁵. */
#define OCTAVE_BITS 5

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
    GArray *searches; /* by group, then by percent. The first pass fills each group's first for all. */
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

static guint
find_widening_bin(gint64 value)
{
    guint shift = MAX(g_bit_storage((guint64)value), OCTAVE_BITS + 1) - OCTAVE_BITS - 1;

    return (shift << OCTAVE_BITS) + (guint)(value >> shift);
}

G_NO_INLINE static void
survey_few(Search *all, gint64 value)
{
    if (all->n_kept == MAX_KEPT) {
        all->bins = g_new0(guint32, N_BINS);
        all->bins[find_widening_bin(value)]++;
        for (guint i = 0; i < all->n_kept; i++)
            all->bins[find_widening_bin(all->kept[i])]++;
        g_clear_pointer(&all->kept, g_free);
        return;
    }
    if ((all->n_kept & (all->n_kept - 1)) == 0)
        all->kept = g_renew(gint64, all->kept, MAX(2 * (gsize)all->n_kept, 1));
    all->kept[all->n_kept++] = value;
}

static void
survey(WeftPercentiles *self, guint32 group, gint64 value)
{
    if (G_UNLIKELY(group * self->n_percents >= self->searches->len))
        g_array_set_size(self->searches, (group + 1) * self->n_percents);

    Search *all = get_searches(self, group);

    all->n_within++;
    if (G_LIKELY(all->bins != NULL))
        all->bins[find_widening_bin(value)]++;
    else
        survey_few(all, value);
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

        if (G_LIKELY(offset > (guint64)(search->high - search->low)))
            continue;
        if (search->bins != NULL)
            search->bins[offset >> search->shift]++;
        else if (search->kept != NULL)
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

/* The one of @bins that has its rank, which then counts within that. */
static guint
enter_bin(Search *self, const guint32 *bins)
{
    guint bin = 0;

    for (; self->rank >= bins[bin]; bin++)
        self->rank -= bins[bin];
    self->n_within = bins[bin];
    return bin;
}

static Search
start_search(const Search *all, guint percent)
{
    Search self = {.rank = (guint32)(((guint64)all->n_within * percent - 1) / 100)};

    if (all->kept != NULL) {
        self.low = self.high = select_rank(all->kept, (int)all->n_kept, (int)self.rank);
    } else if (all->bins != NULL) {
        guint bin = enter_bin(&self, all->bins), shift = MAX(bin >> OCTAVE_BITS, 1) - 1;

        self.low = (gint64)(bin - (shift << OCTAVE_BITS)) << shift;
        self.high = self.low + (((gint64)1 << shift) - 1);
    }
    return self;
}

static void
narrow(Search *self)
{
    if (self->kept != NULL) {
        self->low = self->high = select_rank(self->kept, (int)self->n_kept, (int)self->rank);
    } else if (self->bins != NULL) {
        self->low += (gint64)enter_bin(self, self->bins) << self->shift;
        self->high = self->low + (((gint64)1 << self->shift) - 1);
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

        for (guint i = 0; i < self->n_percents; i++) {
            if (self->is_surveyed)
                narrow(&searches[i]);
            else
                searches[i] = start_search(&all, self->percents[i]);
            needs_more |= prepare(&searches[i]);
        }
        if (!self->is_surveyed)
            search_clear(&all);
    }
    self->is_surveyed = TRUE;
    return needs_more;
}

gint64
weft_percentiles_get(const WeftPercentiles *self, guint32 group, guint index)
{
    return get_searches(self, group)[index].low;
}
