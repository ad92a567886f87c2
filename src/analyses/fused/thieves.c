#include "thieves.h"

#include "order.h"

typedef struct {
    GArray *thieves;
    GHashTable *places; /* in those, from 1 */
} Ledger;

/* Idle tasks have no number, and differ by their CPU. */
static gpointer
make_key(const WeftRunner *runner)
{
    guint32 who = runner->kind == WEFT_RUNNER_IDLE ? G_MAXUINT32 - runner->cpu : runner->thread;

    return GSIZE_TO_POINTER((gsize)runner->kernel->host << 32 | who);
}

static void
charge(Ledger *ledger, const WeftRunner *runner, WeftRange range, gboolean is_hidden)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(ledger->places, make_key(runner)));

    if (place == 0) {
        place = g_array_append_vals(ledger->thieves, &(WeftThief){*runner, .latest.end_ns = G_MININT64}, 1)->len;
        g_hash_table_insert(ledger->places, make_key(runner), GUINT_TO_POINTER(place));
    }

    WeftThief *thief = &g_array_index(ledger->thieves, WeftThief, place - 1);

    thief->total_ns += weft_range_length(range);
    thief->hidden_ns += is_hidden ? weft_range_length(range) : 0;
    thief->latest =
        (WeftRange){thief->latest.end_ns == range.start_ns ? thief->latest.start_ns : range.start_ns, range.end_ns};
    if (weft_range_length(thief->latest) > weft_range_length(thief->longest))
        thief->longest = thief->latest;
}

static void
charge_running(Ledger *ledger, const WeftLayers *layers, const WeftKernelResults *kernel, WeftThreadNumber thread,
               WeftRange range)
{
    while (!weft_range_is_empty(range)) {
        WeftFate fate = weft_layers_find_fate(layers, kernel, thread, range.start_ns);
        WeftRange piece = {range.start_ns, MIN(range.end_ns, fate.runner.end_ns)};

        if (weft_fate_is_theft(&fate))
            charge(ledger, &fate.runner, piece, TRUE);
        range.start_ns = piece.end_ns;
    }
}

/* The time that its own kernel takes to leave the idle task is nobody's doing. */
static void
charge_runnable(Ledger *ledger, const WeftLayers *layers, const WeftKernelResults *kernel, WeftThreadNumber thread,
                WeftRange range)
{
    while (!weft_range_is_empty(range)) {
        WeftRunner rival = weft_layers_find_rival(layers, kernel, thread, range.start_ns);
        WeftRange piece = {range.start_ns, MIN(range.end_ns, rival.end_ns)};

        if (rival.kernel != kernel || (rival.thread != WEFT_NOBODY && rival.thread != thread))
            charge(ledger, &rival, piece, FALSE);
        range.start_ns = piece.end_ns;
    }
}

static int
compare_totals(gconstpointer one, gconstpointer other)
{
    gint64 a = ((const WeftThief *)one)->total_ns;
    gint64 b = ((const WeftThief *)other)->total_ns;

    return WEFT_COMPARE(b, a);
}

GArray *
weft_thieves_list(const WeftLayers *layers, const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Ledger ledger = {g_array_new(FALSE, FALSE, sizeof(WeftThief)), places};
    WeftIntervalIter states;

    weft_interval_iter_init(&states, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE, range);
    for (WeftInterval state; weft_interval_iter_next(&states, &state);) {
        if (weft_state_is_among(state.value, WEFT_STATES_ON_CPU))
            charge_running(&ledger, layers, kernel, thread, weft_range_intersect(state.range, range));
        else if (weft_state_is_among(state.value, WEFT_STATES_RUNNABLE))
            charge_runnable(&ledger, layers, kernel, thread, weft_range_intersect(state.range, range));
    }
    g_array_sort(ledger.thieves, compare_totals);
    return ledger.thieves;
}
