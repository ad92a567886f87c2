/* A tournament of keys. A key is a time, counted from a base, above the number of its lane, so that a match is one
 * comparison and no branch. A time too far from the base gets the largest key; when that wins, the base moves. */
#include "ctf-merge.h"

#include "chunk-builder.h"

#define EXHAUSTED G_MAXINT64

/* Winners are listed this many at a time and copied afterwards, which keeps both loops short. Heavy events end their
 * batches, and so their rounds. */
#define ROUND_EVENTS 256

/* A run is a lane's winning streak. Finding where it ends costs about as much as this many matches. */
#define LONG_RUN_EVENTS 4

typedef struct {
    const WeftCtfEntry *next;
    const WeftCtfEntry *last; /* of its batch */
    guint64 following;        /* the key of the entry after @next, worked out early to have it at hand */
    WeftCtfBatch *batch;
} Lane;

typedef struct {
    gint64 base_ns;
    guint64 far_ns; /* the distance that stands for all larger ones */
    guint lane_bits;
} Scale;

struct WeftCtfMerger {
    guint n_streams;
    gboolean has_clock;
    WeftCtfBatchFunc next_batch;
    gpointer user_data;
    guint n_lanes; /* a power of two; those that have no stream are exhausted */
    Lane *lanes;
    Scale scale;
    guint64 *tree;          /* the winner, then the loser of each match; NULL before the first order */
    guint *group_numbers;   /* for each slot, one more than its group's index, or 0 */
    gboolean has_long_runs; /* in the latest round */
    guint64 n_bytes;
    gint64 n_events;
};

static const WeftCtfEntry no_entry = {EXHAUSTED};

WeftCtfOrder *
weft_ctf_order_new(void)
{
    /* Not zeroed, so that a small trace touches few of its pages. */
    WeftCtfOrder *self = g_new(WeftCtfOrder, 1);

    self->losses = g_array_new(FALSE, FALSE, sizeof(WeftLoss));
    self->warnings = g_ptr_array_new_with_free_func(g_free);
    return self;
}

void
weft_ctf_order_free(WeftCtfOrder *self)
{
    g_array_unref(self->losses);
    g_ptr_array_unref(self->warnings);
    g_free(self);
}

WeftCtfMerger *
weft_ctf_merger_new(const WeftCtfTrace *trace, WeftCtfBatchFunc next_batch, gpointer user_data)
{
    WeftCtfMerger *self = g_new(WeftCtfMerger, 1);
    guint lane_bits = trace->streams->len > 1 ? g_bit_storage(trace->streams->len - 1) : 0;

    *self = (WeftCtfMerger){trace->streams->len, trace->info.has_clock, next_batch, user_data, 1u << lane_bits};
    self->lanes = g_new0(Lane, self->n_lanes);
    self->scale = (Scale){.far_ns = WEFT_MAX_TIME_NS >> lane_bits, .lane_bits = lane_bits};
    self->group_numbers = g_new0(guint, trace->decoder->n_slots);
    for (guint i = 0; i < self->n_lanes; i++)
        self->lanes[i].next = self->lanes[i].last = &no_entry;
    return self;
}

void
weft_ctf_merger_free(WeftCtfMerger *self)
{
    g_free(self->lanes);
    g_free(self->tree);
    g_free(self->group_numbers);
    g_free(self);
}

/* For a lane that has used up its batch: hands what followed that on to @order, and takes the next. */
static void
refill(WeftCtfMerger *self, guint index, WeftCtfOrder *order)
{
    Lane *lane = &self->lanes[index];

    lane->next = lane->last = &no_entry;
    do {
        WeftCtfBatch *done = lane->batch;

        if (done != NULL) {
            self->n_bytes += done->n_bytes;
            if (done->has_loss)
                g_array_append_val(order->losses, done->loss);
            if (done->warnings != NULL)
                g_ptr_array_extend_and_steal(order->warnings, g_steal_pointer(&done->warnings));
            if (done->is_last)
                return;
        }
        lane->batch = self->next_batch(index, self->user_data);
    } while (lane->batch->n_entries == 0);
    lane->next = lane->batch->entries;
    lane->last = lane->next + lane->batch->n_entries - 1;
}

static inline guint64
make_key(Scale scale, gint64 time_ns, guint64 index)
{
    guint64 distance_ns = time_ns == EXHAUSTED ? scale.far_ns : (guint64)(time_ns - scale.base_ns);

    return MIN(distance_ns, scale.far_ns) << scale.lane_bits | index;
}

static inline void
look_ahead(Lane *lane, Scale scale, guint64 index)
{
    if (G_LIKELY(lane->next != lane->last))
        lane->following = make_key(scale, lane->next[1].time_ns, index);
}

/* Lane N is leaf n_lanes + N. Returns the winner of the matches under @node. */
static guint64
play(WeftCtfMerger *self, guint node)
{
    if (node >= self->n_lanes) {
        guint index = node - self->n_lanes;

        look_ahead(&self->lanes[index], self->scale, index);
        return make_key(self->scale, self->lanes[index].next->time_ns, index);
    }

    guint64 left = play(self, 2 * node);
    guint64 right = play(self, 2 * node + 1);

    self->tree[node] = MAX(left, right);
    return MIN(left, right);
}

static inline gboolean
is_winner_far(const WeftCtfMerger *self)
{
    return self->tree[0] >> self->scale.lane_bits >= self->scale.far_ns;
}

/* Moves the base, if the winner is far from it. FALSE once every lane is exhausted. */
static gboolean
find_winner(WeftCtfMerger *self)
{
    if (!is_winner_far(self))
        return TRUE;
    self->scale.base_ns = EXHAUSTED;
    for (guint i = 0; i < self->n_streams; i++)
        self->scale.base_ns = MIN(self->scale.base_ns, self->lanes[i].next->time_ns);
    self->tree[0] = play(self, 1);
    return self->scale.base_ns != EXHAUSTED;
}

/* Puts @key in the place of the winner, which was of lane @index. Returns the new winner. */
static inline guint64
replay(guint64 *tree, guint64 n_lanes, guint64 index, guint64 key)
{
    for (guint64 node = (n_lanes + index) / 2; node > 0; node /= 2) {
        guint64 rival = tree[node];

        tree[node] = MAX(rival, key);
        key = MIN(rival, key);
    }
    return key;
}

/* After lane @index has moved on from the winner. */
static void
advance(WeftCtfMerger *self, guint64 index)
{
    Lane *lane = &self->lanes[index];

    look_ahead(lane, self->scale, index);
    self->tree[0] = replay(self->tree, self->n_lanes, index, make_key(self->scale, lane->next->time_ns, index));
}

/* Lists up to @limit winners and takes them off their lanes, but stops before one that is far or ends its batch. */
static guint
list_winners(WeftCtfMerger *self, const WeftCtfEntry **restrict winners, guint limit)
{
    const Scale scale = self->scale;
    const guint64 far_key = scale.far_ns << scale.lane_bits;
    const guint64 n_lanes = self->n_lanes;
    Lane *restrict lanes = self->lanes;
    guint64 *restrict tree = self->tree;
    guint64 winner = tree[0];
    guint count = 0;
    guint n_runs = 0;

    for (; count < limit && winner < far_key; count++) {
        guint64 index = winner & (n_lanes - 1);
        Lane *lane = &lanes[index];

        if (G_UNLIKELY(lane->next == lane->last))
            break;
        winner = lane->following;
        winners[count] = lane->next++;
        __builtin_prefetch(lane->next + 6);
        look_ahead(lane, scale, index);
        winner = replay(tree, n_lanes, index, winner);
        n_runs += (winner & (n_lanes - 1)) != index;
    }
    tree[0] = winner;
    self->has_long_runs = count >= n_runs * LONG_RUN_EVENTS;
    return count;
}

/* The time from which the winner, of lane @index, would lose. The runner-up has lost only to it. */
static gint64
find_run_end(const WeftCtfMerger *self, guint64 index)
{
    guint64 rival = self->scale.far_ns << self->scale.lane_bits;

    for (guint64 node = (self->n_lanes + index) / 2; node > 0; node /= 2)
        rival = MIN(rival, self->tree[node]);
    return self->scale.base_ns + (gint64)(rival >> self->scale.lane_bits) + (index < (rival & (self->n_lanes - 1)));
}

/* The same as list_winners(), with one match for each run. */
static guint
list_runs(WeftCtfMerger *self, const WeftCtfEntry **restrict winners, guint limit)
{
    guint count = 0;
    guint n_runs = 0;

    for (; count < limit && !is_winner_far(self); n_runs++) {
        guint64 index = self->tree[0] & (self->n_lanes - 1);
        Lane *lane = &self->lanes[index];
        const WeftCtfEntry *next = lane->next;
        const WeftCtfEntry *end = next + MIN(lane->last - next, limit - count);

        if (next == end)
            break;
        for (gint64 end_ns = find_run_end(self, index); next < end && next->time_ns < end_ns; next++)
            winners[count++] = next;
        lane->next = next;
        advance(self, index);
    }
    self->has_long_runs = count >= n_runs * LONG_RUN_EVENTS;
    return count;
}

/* Returns the weight of @entries. */
static guint64
append(WeftCtfOrder *restrict order, const WeftCtfEntry *const *entries, guint count, guint *restrict group_numbers)
{
    guint64 weight = 0;

    for (gsize i = 0, place = order->n_events; i < count; i++, place++) {
        const WeftCtfEntry *entry = entries[i];
        guint number = group_numbers[entry->slot];

        if (G_UNLIKELY(number == 0)) {
            order->groups[order->n_groups] = (WeftCtfGroup){entry->slot};
            number = group_numbers[entry->slot] = ++order->n_groups;
        }
        order->rows[place] = (guint16)order->groups[number - 1].n_events++;
        order->group_indices[place] = (guint16)(number - 1);
        order->times_ns[place] = entry->time_ns;
        order->starts[place] = entry->start;
        order->packets[place] = entry->packet;
        order->cpus[place] = entry->packet->cpu;
        order->shifts[place] = entry->shift;
        weight += entry->weight;
    }
    order->n_events += count;
    return weight;
}

/* Takes at least the winner. Returns the weight of what it took. */
static guint64
take_round(WeftCtfMerger *self, WeftCtfOrder *order)
{
    const WeftCtfEntry *winners[ROUND_EVENTS];
    guint limit = MIN(ROUND_EVENTS, WEFT_CTF_ORDER_EVENTS - order->n_events);
    guint count = self->has_long_runs ? list_runs(self, winners, limit) : list_winners(self, winners, limit);

    if (count > 0)
        return append(order, winners, count, self->group_numbers);

    guint index = (guint)(self->tree[0] & (self->n_lanes - 1));
    guint64 weight = append(order, &self->lanes[index].next, 1, self->group_numbers);

    refill(self, index, order);
    advance(self, index);
    return weight;
}

void
weft_ctf_merger_fill(WeftCtfMerger *self, WeftCtfOrder *order)
{
    g_array_set_size(order->losses, 0);
    g_ptr_array_set_size(order->warnings, 0);
    order->n_events = order->n_groups = 0;
    if (self->tree == NULL) {
        self->tree = g_new(guint64, self->n_lanes);
        self->tree[0] = G_MAXUINT64;
        for (guint i = 0; i < self->n_streams; i++)
            refill(self, i, order);
    }
    for (guint64 weight = 0;; weight += take_round(self, order)) {
        order->is_last = !find_winner(self);
        if (order->is_last || order->n_events == WEFT_CTF_ORDER_EVENTS || weight >= WEFT_CHUNK_MAX_WEIGHT)
            break;
    }
    for (guint i = 0; i < order->n_groups; i++)
        self->group_numbers[order->groups[i].slot] = 0;
    for (guint i = 0; !self->has_clock && i < order->n_events; i++)
        order->times_ns[i] = self->n_events++;
    order->n_bytes = self->n_bytes;
}
