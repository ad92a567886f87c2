#include "event-subset.h"

#define BLOCK_WORDS 16

typedef struct {
    guint64 n_before; /* in earlier chunks */
    guint count;
    guint64 *bits;                 /* NULL if it has none of the chunk's events, or all */
    guint16 *counts_before_blocks; /* follows @bits */
} Piece;

struct WeftEventSubset {
    WeftExperiment *experiment;
    Piece **pieces; /* by trace and chunk, with an empty one after the last */
    guint64 count;
};

static const WeftStore *
get_store(const WeftEventSubset *self, guint trace)
{
    return weft_experiment_get_trace(self->experiment, trace)->store;
}

/* Without a processor named at build time, the compiler's own is a slower call. */
static guint
count_bits(guint64 word)
{
    word -= word >> 1 & G_GUINT64_CONSTANT(0x5555555555555555);
    word = (word & G_GUINT64_CONSTANT(0x3333333333333333)) + (word >> 2 & G_GUINT64_CONSTANT(0x3333333333333333));
    word = (word + (word >> 4)) & G_GUINT64_CONSTANT(0x0f0f0f0f0f0f0f0f);
    return (guint)(word * G_GUINT64_CONSTANT(0x0101010101010101) >> 56);
}

WeftEventSubset *
weft_event_subset_new(WeftExperiment *experiment)
{
    WeftEventSubset *self = g_atomic_rc_box_new0(WeftEventSubset);
    guint n_traces = weft_experiment_get_n_traces(experiment);

    self->experiment = weft_experiment_ref(experiment);
    self->pieces = g_new(Piece *, n_traces);
    for (guint i = 0; i < n_traces; i++)
        self->pieces[i] = g_new0(Piece, weft_store_get_n_chunks(get_store(self, i)) + 1);
    return self;
}

WeftEventSubset *
weft_event_subset_ref(WeftEventSubset *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void
clear_subset(gpointer data)
{
    WeftEventSubset *self = data;

    for (guint i = 0; i < weft_experiment_get_n_traces(self->experiment); i++) {
        for (guint j = 0; j < weft_store_get_n_chunks(get_store(self, i)); j++)
            g_free(self->pieces[i][j].bits);
        g_free(self->pieces[i]);
    }
    g_free(self->pieces);
    weft_experiment_unref(self->experiment);
}

void
weft_event_subset_unref(WeftEventSubset *self)
{
    g_atomic_rc_box_release_full(self, clear_subset);
}

void
weft_event_subset_set_chunk(WeftEventSubset *self, guint trace, guint chunk, const guint64 *bits)
{
    Piece *piece = &self->pieces[trace][chunk];
    guint n_events = weft_store_get_chunk(get_store(self, trace), chunk)->n_events;
    gsize n_words = (n_events + 63) / 64;
    guint16 counts[WEFT_CHUNK_MAX_EVENTS / 64 / BLOCK_WORDS];
    gsize n_blocks = 0;
    guint count = 0;

    for (gsize first = 0; first < n_words; first += BLOCK_WORDS) {
        counts[n_blocks++] = (guint16)count;
        for (gsize i = first; i < MIN(first + BLOCK_WORDS, n_words); i++)
            count += count_bits(bits[i]);
    }
    piece->count = count;
    if (count == 0 || count == n_events)
        return;
    piece->bits = g_malloc(n_words * sizeof *bits + n_blocks * sizeof *counts);
    memcpy(piece->bits, bits, n_words * sizeof *bits);
    piece->counts_before_blocks = memcpy(piece->bits + n_words, counts, n_blocks * sizeof *counts);
}

void
weft_event_subset_seal(WeftEventSubset *self)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(self->experiment); i++) {
        Piece *pieces = self->pieces[i];
        guint n_chunks = weft_store_get_n_chunks(get_store(self, i));

        for (guint j = 0; j < n_chunks; j++)
            pieces[j + 1].n_before = pieces[j].n_before + pieces[j].count;
        self->count += pieces[n_chunks].n_before;
    }
}

const WeftExperiment *
weft_event_subset_get_experiment(const WeftEventSubset *self)
{
    return self->experiment;
}

guint64
weft_event_subset_get_count(const WeftEventSubset *self)
{
    return self->count;
}

guint64
weft_event_subset_count_before(const WeftEventSubset *self, guint trace, guint64 event)
{
    const WeftStore *store = get_store(self, trace);
    guint chunk = weft_store_find_chunk(store, event);
    const Piece *piece = &self->pieces[trace][chunk];

    if (piece->count == 0)
        return piece->n_before;

    guint64 position = event - weft_store_get_chunk(store, chunk)->first_event;
    gsize word = position / 64;

    if (piece->bits == NULL)
        return piece->n_before + position;

    guint64 count = piece->n_before + piece->counts_before_blocks[word / BLOCK_WORDS];

    for (gsize i = word - word % BLOCK_WORDS; i < word; i++)
        count += count_bits(piece->bits[i]);
    return count + count_bits(piece->bits[word] & ~(G_MAXUINT64 << position % 64));
}

static guint64
find_in_piece(const Piece *piece, guint64 n_before)
{
    gsize word = 0;

    if (piece->bits == NULL)
        return n_before;
    for (; count_bits(piece->bits[word]) <= n_before; word++)
        n_before -= count_bits(piece->bits[word]);

    guint64 bits = piece->bits[word];

    for (; n_before > 0; n_before--)
        bits &= bits - 1;
    return 64 * word + (guint64)__builtin_ctzll(bits);
}

gboolean
weft_event_subset_find(const WeftEventSubset *self, guint trace, guint64 n_before, guint64 *event)
{
    const WeftStore *store = get_store(self, trace);
    const Piece *pieces = self->pieces[trace];
    guint low = 0;
    guint high = weft_store_get_n_chunks(store);

    if (n_before >= pieces[high].n_before)
        return FALSE;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;

        *(pieces[middle].n_before <= n_before ? &low : &high) = middle;
    }
    *event =
        weft_store_get_chunk(store, low)->first_event + find_in_piece(&pieces[low], n_before - pieces[low].n_before);
    return TRUE;
}

gboolean
weft_event_subset_skip(const WeftEventSubset *self, guint trace, guint64 *event)
{
    const WeftStore *store = get_store(self, trace);
    guint index = weft_store_find_chunk(store, *event);
    const Piece *piece = &self->pieces[trace][index];

    if (piece->bits != NULL) {
        const WeftChunk *chunk = weft_store_get_chunk(store, index);

        for (guint64 position = *event - chunk->first_event; position < chunk->n_events;
             position = (position | 63) + 1) {
            guint64 bits = piece->bits[position / 64] >> position % 64;

            if (bits != 0) {
                *event = chunk->first_event + position + (guint64)__builtin_ctzll(bits);
                return TRUE;
            }
        }
    } else if (piece->count > 0) {
        return TRUE;
    }
    return weft_event_subset_find(self, trace, piece->n_before + piece->count, event);
}
