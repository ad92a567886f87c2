#include "ctf-merge.h"

#include "chunk-builder.h"

#define EXHAUSTED G_MAXINT64

typedef struct {
    const WeftCtfEntry *next;
    const WeftCtfEntry *end;
    WeftCtfBatch *batch;
} Lane;

typedef struct {
    gint64 time_ns;
    guint64 lane;
} Key;

struct WeftCtfMerger {
    guint n_lanes;
    gboolean has_clock;
    WeftCtfBatchFunc next_batch;
    gpointer user_data;
    Lane *lanes;
    Key *tree; /* a tournament: the winner, then the loser of each match; NULL before the first order */
    guint64 n_bytes;
    gint64 n_events;
};

WeftCtfMerger *
weft_ctf_merger_new(guint n_streams, gboolean has_clock, WeftCtfBatchFunc next_batch, gpointer user_data)
{
    WeftCtfMerger *self = g_new(WeftCtfMerger, 1);

    *self = (WeftCtfMerger){n_streams, has_clock, next_batch, user_data, g_new0(Lane, n_streams)};
    return self;
}

void
weft_ctf_merger_free(WeftCtfMerger *self)
{
    g_free(self->lanes);
    g_free(self->tree);
    g_free(self);
}

/* For a lane that has used up its batch: hands what followed that on to @order, and returns the next time. */
static gint64
refill(WeftCtfMerger *self, guint index, WeftCtfOrder *order)
{
    Lane *lane = &self->lanes[index];

    do {
        WeftCtfBatch *done = lane->batch;

        if (done != NULL) {
            self->n_bytes += done->n_bytes;
            if (done->has_loss)
                g_array_append_val(order->losses, done->loss);
            if (done->warnings != NULL)
                g_ptr_array_extend_and_steal(order->warnings, g_steal_pointer(&done->warnings));
            if (done->is_last)
                return EXHAUSTED;
        }
        lane->batch = self->next_batch(index, self->user_data);
    } while (lane->batch->n_entries == 0);
    lane->next = lane->batch->entries;
    lane->end = lane->next + lane->batch->n_entries;
    return lane->next->time_ns;
}

static inline gboolean
precedes(Key a, Key b)
{
    return a.time_ns < b.time_ns + (a.lane < b.lane && b.time_ns != EXHAUSTED);
}

/* Lane N is leaf n_lanes + N. Returns the winner of the matches under @node. */
static Key
play(WeftCtfMerger *self, guint node, WeftCtfOrder *order)
{
    if (node >= self->n_lanes)
        return (Key){refill(self, node - self->n_lanes, order), node - self->n_lanes};

    Key left = play(self, 2 * node, order);
    Key right = play(self, 2 * node + 1, order);

    self->tree[node] = precedes(left, right) ? right : left;
    return precedes(left, right) ? left : right;
}

void
weft_ctf_merger_fill(WeftCtfMerger *self, WeftCtfOrder *order)
{
    g_array_set_size(order->losses, 0);
    g_ptr_array_set_size(order->warnings, 0);
    if (self->tree == NULL) {
        self->tree = g_new(Key, self->n_lanes + 1);
        self->tree[0] = self->n_lanes > 0 ? play(self, 1, order) : (Key){EXHAUSTED};
    }

    Key *tree = self->tree;
    Key winner = tree[0];
    WeftCtfEntry *entries = order->entries;
    guint64 weight = 0;
    guint count = 0;

    while (winner.time_ns != EXHAUSTED && count < WEFT_CHUNK_MAX_EVENTS && weight < WEFT_CHUNK_MAX_WEIGHT) {
        Lane *lane = &self->lanes[winner.lane];

        weight += lane->next->weight;
        entries[count++] = *lane->next++;
        winner.time_ns = lane->next != lane->end ? lane->next->time_ns : refill(self, (guint)winner.lane, order);
        for (guint64 node = (self->n_lanes + winner.lane) / 2; node > 0; node /= 2) {
            Key rival = tree[node];

            if (precedes(rival, winner)) {
                tree[node] = winner;
                winner = rival;
            }
        }
    }
    for (guint i = 0; !self->has_clock && i < count; i++)
        entries[i].time_ns = self->n_events++;
    tree[0] = winner;
    order->n_entries = count;
    order->n_bytes = self->n_bytes;
    order->is_last = winner.time_ns == EXHAUSTED;
}
