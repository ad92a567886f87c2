#include "path-tally.h"

#include "order.h"

/* Kinds are keyed by their typical step. */
static guint
hash_part(gconstpointer key)
{
    const WeftPathStep *step = &((const WeftPathPart *)key)->typical;

    return (guint)((step->thread * 31 + step->other) * WEFT_N_PATH_STATES + step->state);
}

static gboolean
have_same_kind(gconstpointer one, gconstpointer other)
{
    const WeftPathStep *a = &((const WeftPathPart *)one)->typical;
    const WeftPathStep *b = &((const WeftPathPart *)other)->typical;

    return a->thread == b->thread && a->state == b->state && a->other == b->other && g_str_equal(a->call, b->call) &&
           g_str_equal(a->handler, b->handler);
}

static void
join(WeftPathPart *self, const WeftPathPart *other)
{
    gint64 longer_by_ns = weft_range_length(other->longest.range) - weft_range_length(self->longest.range);

    self->total_ns += other->total_ns;
    self->count += other->count;
    if (longer_by_ns > 0)
        self->longest = other->longest;
}

/* Of WeftPathPart: one for each kind of step, in order of first appearance. */
static GPtrArray *
count_kinds(WeftPathInquiry *inquiry)
{
    GPtrArray *kinds = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(hash_part, have_same_kind);

    for (WeftPathStep step; weft_path_inquiry_next(inquiry, &step);) {
        WeftPathPart one = {weft_range_length(step.range), 1, step, step};
        WeftPathPart *kind = g_hash_table_lookup(known, &one);

        if (kind != NULL) {
            join(kind, &one);
        } else {
            g_ptr_array_add(kinds, g_memdup2(&one, sizeof one));
            g_hash_table_add(known, kinds->pdata[kinds->len - 1]);
        }
    }
    return kinds;
}

static int
compare_totals(gconstpointer one, gconstpointer other)
{
    gint64 a = ((const WeftPathPart *)one)->total_ns;
    gint64 b = ((const WeftPathPart *)other)->total_ns;

    return WEFT_COMPARE(b, a);
}

WeftPathTally
weft_path_tally_take(WeftPathInquiry *inquiry, gboolean is_by_thread)
{
    g_autoptr(GPtrArray) kinds = count_kinds(inquiry);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* in the parts, from 1 */
    WeftPathTally self = {g_array_new(FALSE, TRUE, sizeof(WeftPathPart))};

    for (guint i = 0; i < kinds->len; i++) {
        const WeftPathPart *kind = kinds->pdata[i];
        gpointer key =
            GSIZE_TO_POINTER((is_by_thread ? kind->typical.thread : 0) * WEFT_N_PATH_STATES + kind->typical.state);

        if (!g_hash_table_contains(places, key))
            g_hash_table_insert(places, key, GUINT_TO_POINTER(g_array_set_size(self.parts, self.parts->len + 1)->len));

        WeftPathPart *part =
            &g_array_index(self.parts, WeftPathPart, GPOINTER_TO_UINT(g_hash_table_lookup(places, key)) - 1);

        join(part, kind);
        if (kind->total_ns > part->typical_ns) {
            part->typical = kind->longest;
            part->typical_ns = kind->total_ns;
        }
        self.total_ns += kind->total_ns;
    }
    g_array_sort(self.parts, compare_totals);
    return self;
}

void
weft_path_tally_clear(WeftPathTally *self)
{
    g_clear_pointer(&self->parts, g_array_unref);
}
