#include "tail.h"

#include "ladder.h"
#include "order.h"

#include <math.h>

#define N_COARSE_BINS (64 << WEFT_LADDER_KEY_BITS)
#define FINE_BITS 12
#define N_FINE_BINS (1 << FINE_BITS)
#define MIN_JUDGED_K 30

enum {
    P50,
    P90,
    P99,
    TOP,
    N_SEARCHES
};

typedef struct {
    guint64 count;
    double sum;
    gint64 min, max;
} Bin;

/* For the value of one rank. Each pass narrows it down to one bin. */
typedef struct {
    guint64 rank; /* from 1 */
    guint64 n_below;
    double sum_below;
    gint64 low, high; /* inclusive */
    guint shift;
    Bin *bins; /* NULL once it is found */
} Search;

struct WeftTail {
    guint n_passes;
    Bin all;
    Bin coarse[N_COARSE_BINS];
    Search searches[N_SEARCHES];

    /* Gathered in the second pass; after it, falling. */
    GArray *largest;
    guint k;
    gint64 floor; /* enough values are known to reach this */
};

WeftTail *
weft_tail_new(void)
{
    WeftTail *self = g_new0(WeftTail, 1);

    self->largest = g_array_new(FALSE, FALSE, sizeof(gint64));
    self->floor = -1;
    return self;
}

void
weft_tail_free(WeftTail *self)
{
    for (guint i = 0; i < N_SEARCHES; i++)
        g_free(self->searches[i].bins);
    g_array_unref(self->largest);
    g_free(self);
}

static void
add_to_bin(Bin *bin, gint64 value)
{
    bin->min = bin->count++ == 0 ? value : MIN(bin->min, value);
    bin->max = MAX(bin->max, value);
    bin->sum += (double)value;
}

static int
compare_falling(gconstpointer a, gconstpointer b)
{
    gint64 first = *(const gint64 *)a, second = *(const gint64 *)b;

    return WEFT_COMPARE(second, first);
}

static void
trim_largest(WeftTail *self)
{
    g_array_sort(self->largest, compare_falling);
    if (self->largest->len > 2 * self->k) {
        g_array_set_size(self->largest, 2 * self->k + 1);
        self->floor = g_array_index(self->largest, gint64, self->largest->len - 1);
    }
}

void
weft_tail_add(WeftTail *self, gint64 value)
{
    if (self->n_passes == 0) {
        add_to_bin(&self->all, value);
        add_to_bin(&self->coarse[weft_ladder_key(value)], value);
        return;
    }
    for (Search *search = self->searches; search < self->searches + N_SEARCHES; search++) {
        if (search->bins != NULL && value >= search->low && value <= search->high)
            add_to_bin(&search->bins[(value - search->low) >> search->shift], value);
    }
    if (self->n_passes == 1 && value > self->floor && g_array_append_val(self->largest, value)->len > 8 * self->k)
        trim_largest(self);
}

/* @bins may be the search's own. */
static void
narrow(Search *search, const Bin *bins, guint n_bins)
{
    const Bin *bin = bins;

    for (; bin + 1 < bins + n_bins && search->n_below + bin->count < search->rank; bin++) {
        search->n_below += bin->count;
        search->sum_below += bin->sum;
    }
    search->low = bin->min;
    search->high = bin->max;
    for (search->shift = 0; (search->high - search->low) >> search->shift >= N_FINE_BINS;)
        search->shift++;
    g_free(search->bins);
    search->bins = search->low < search->high ? g_new0(Bin, N_FINE_BINS) : NULL;
}

gboolean
weft_tail_end_pass(WeftTail *self)
{
    guint64 count = self->all.count;
    const guint64 ranks[N_SEARCHES] = {(count + 1) / 2, (count * 9 + 9) / 10, (count * 99 + 99) / 100,
                                       count - (count + 99) / 100 + 1};
    gboolean needs_more = ++self->n_passes == 1;

    if (count == 0)
        return FALSE;
    self->k = (guint)sqrt((double)count);
    if (self->n_passes == 2)
        trim_largest(self);
    for (guint i = 0; i < N_SEARCHES; i++) {
        Search *search = &self->searches[i];

        search->rank = ranks[i];
        if (self->n_passes == 1)
            narrow(search, self->coarse, N_COARSE_BINS);
        else if (search->bins != NULL)
            narrow(search, search->bins, N_FINE_BINS);
        needs_more |= search->bins != NULL;
    }
    return needs_more;
}

/* Σ ln(xᵢ / xₖ₊₁) is summed gap by gap, so that ties give exactly 0. */
GArray *
weft_tail_dup_indices(const WeftTail *self)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(WeftCurvePoint));
    const gint64 *largest = (const gint64 *)self->largest->data;
    double sum = 0;

    for (guint k = 1; k < self->largest->len && largest[k] > 0; k++) {
        sum += k * log((double)largest[k - 1] / (double)largest[k]);
        if (sum > 0)
            g_array_append_vals(points, &(WeftCurvePoint){k, k / sum}, 1);
    }
    return points;
}

static void
estimate_index(const WeftTail *self, WeftTailFigures *figures)
{
    g_autoptr(GArray) indices = weft_tail_dup_indices(self);
    guint n_low = 0, first_k = self->k / 2;

    for (guint i = 0; i < indices->len; i++) {
        WeftCurvePoint point = g_array_index(indices, WeftCurvePoint, i);

        figures->index = (guint)point.x == self->k ? point.y : figures->index;
        n_low += point.x >= first_k && point.y < WEFT_HEAVY_TAIL_INDEX;
    }
    figures->index_error = figures->index / sqrt(self->k);
    figures->is_judged = self->k >= MIN_JUDGED_K;
    figures->is_heavy = figures->is_judged && n_low == 2 * self->k - first_k + 1;
}

WeftTailFigures
weft_tail_get_figures(const WeftTail *self)
{
    const Search *top = &self->searches[TOP];
    WeftTailFigures figures = {self->all.count, .top_share = NAN, .k = self->k, .index = NAN, .index_error = NAN};

    if (figures.count == 0)
        return figures;
    figures.mean = self->all.sum / (double)figures.count;
    figures.p50 = self->searches[P50].low;
    figures.p90 = self->searches[P90].low;
    figures.p99 = self->searches[P99].low;
    figures.max = self->all.max;
    if (figures.max > 0)
        figures.top_share =
            1 - (top->sum_below + (double)(top->rank - 1 - top->n_below) * (double)top->low) / self->all.sum;
    estimate_index(self, &figures);
    return figures;
}

GArray *
weft_tail_dup_survival(const WeftTail *self, gboolean by_weight)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(WeftCurvePoint));
    double total = by_weight ? self->all.sum : (double)self->all.count, above = 0;

    /* The first bin has the zeros, for which a logarithmic axis has no place. */
    for (const Bin *bin = self->coarse + N_COARSE_BINS - 1; bin > self->coarse; bin--) {
        above += by_weight ? bin->sum : (double)bin->count;
        if (bin->count > 0)
            g_array_prepend_vals(points, &(WeftCurvePoint){(double)bin->min, MIN(above / total, 1)}, 1);
    }
    return points;
}
