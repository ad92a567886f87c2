#include "feeder.h"

#include "turns.h"

/* How far a pass stays behind the import, so that looking ahead rarely comes to a guess. */
#define LAG_CHUNKS 4

/* The next event of a trace. */
typedef struct {
    guint chunk;
    guint index;
} Place;

struct WeftFeeder {
    const WeftTraceChoice *choice;
    WeftPass *pass;
    guint n_traces;
    guint n_begun;
    guint n_ended;
    gint64 reach_ns;
    WeftTurns turns; /* only while merging */
    Place places[];
};

WeftFeeder *
weft_feeder_new(const WeftTraceChoice *choice, WeftPass *pass)
{
    WeftFeeder *self = g_malloc0(sizeof *self + choice->chosen->len * sizeof(Place));

    self->choice = choice;
    self->pass = pass;
    self->n_traces = choice->chosen->len;
    self->turns.heap = g_new(WeftTurn, self->n_traces);
    return self;
}

void
weft_feeder_free(WeftFeeder *self)
{
    g_free(self->turns.heap);
    g_free(self);
}

gboolean
weft_feeder_is_ready(const WeftFeeder *self, const WeftTraceChoice *choice)
{
    guint trace = self != NULL ? MIN(self->n_ended, self->n_traces - 1) : 0;
    const WeftInput *input = weft_trace_choice_get(choice, trace)->input;
    guint chunk = self != NULL ? self->places[trace].chunk : 0;
    guint lag = input->session != NULL ? 0 : LAG_CHUNKS;

    return input->store != NULL && (input->is_settled || chunk + lag < weft_store_get_n_chunks(input->store));
}

guint
weft_feeder_count_waiting(const WeftFeeder *self)
{
    if (self->n_begun == self->n_ended || self->pass->analysis->scope == WEFT_PER_EXPERIMENT)
        return 0;

    const WeftInput *input = weft_trace_choice_get(self->choice, self->n_ended)->input;

    return input->is_settled ? weft_store_get_n_chunks(input->store) - self->places[self->n_ended].chunk : 0;
}

static WeftFedTrace
get_trace(const WeftFeeder *self, guint number)
{
    const WeftChosenTrace *chosen = weft_trace_choice_get(self->choice, number);

    return (WeftFedTrace){chosen->input->store, number, chosen->shift_ns, chosen->input->host_id};
}

static gint64
get_time(const WeftFedTrace *trace, guint chunk, guint index)
{
    return weft_column_get_signed(&weft_store_get_chunk(trace->store, chunk)->times, index) + trace->shift_ns;
}

static void
begin_next(WeftFeeder *self)
{
    WeftFedTrace trace = get_trace(self, self->n_begun++);

    if (self->pass->analysis->begin_trace != NULL)
        self->pass->analysis->begin_trace(self->pass, &trace);
}

static WeftFeedOutcome
end_next(WeftFeeder *self)
{
    WeftFedTrace trace = get_trace(self, self->n_ended++);

    return self->pass->analysis->end_trace == NULL || self->pass->analysis->end_trace(self->pass, &trace)
               ? WEFT_FEED_MORE
               : WEFT_FEED_GUESSED_WRONG;
}

static WeftFeedOutcome
step_in_turn(WeftFeeder *self, GError **error)
{
    WeftFedTrace trace = get_trace(self, self->n_ended);
    Place *place = &self->places[trace.number];

    if (self->n_begun == self->n_ended)
        begin_next(self);
    if (place->chunk == weft_store_get_n_chunks(trace.store))
        return end_next(self);
    self->reach_ns = get_time(&trace, place->chunk, weft_store_get_chunk(trace.store, place->chunk)->n_events - 1) + 1;
    return self->pass->analysis->feed(self->pass, &trace, place->chunk++, error) ? WEFT_FEED_MORE : WEFT_FEED_REFUSED;
}

static WeftFeedOutcome
step_merged(WeftFeeder *self, GError **error)
{
    while (self->n_begun < self->n_traces) {
        WeftFedTrace trace = get_trace(self, self->n_begun);

        weft_turns_add(&self->turns, (WeftTurn){get_time(&trace, 0, 0), trace.number});
        begin_next(self);
    }
    for (guint n_fed = 0; n_fed < WEFT_CHUNK_MAX_EVENTS;) {
        if (self->turns.count == 0)
            return end_next(self);

        gint64 until_ns = weft_turns_get_end_of_first(&self->turns);
        WeftFedTrace trace = get_trace(self, self->turns.heap->trace);
        Place *place = &self->places[trace.number];
        const WeftChunk *chunk = weft_store_get_chunk(trace.store, place->chunk);
        guint end = place->index + 1;

        while (end < chunk->n_events && weft_column_get_signed(&chunk->times, end) + trace.shift_ns < until_ns)
            end++;
        if (!self->pass->analysis->feed_merged(self->pass, &trace, place->chunk, place->index, end, error))
            return WEFT_FEED_REFUSED;
        n_fed += end - place->index;
        self->reach_ns = get_time(&trace, place->chunk, end - 1) + 1;
        *place = end < chunk->n_events ? (Place){place->chunk, end} : (Place){place->chunk + 1};
        if (place->chunk < weft_store_get_n_chunks(trace.store))
            weft_turns_postpone_first(&self->turns, get_time(&trace, place->chunk, place->index));
        else
            weft_turns_remove_first(&self->turns);
    }
    return WEFT_FEED_MORE;
}

static WeftFeedOutcome
digest(WeftFeeder *self, GError **error)
{
    gboolean is_done = self->pass->analysis->digest == NULL;

    if (!is_done && !self->pass->analysis->digest(self->pass, &is_done, error))
        return WEFT_FEED_REFUSED;
    return is_done ? WEFT_FEED_DONE : WEFT_FEED_MORE;
}

WeftFeedOutcome
weft_feeder_step(WeftFeeder *self, GError **error)
{
    if (self->n_ended == self->n_traces)
        return digest(self, error);
    return self->pass->analysis->scope == WEFT_PER_EXPERIMENT ? step_merged(self, error) : step_in_turn(self, error);
}

gint64
weft_feeder_get_reach(const WeftFeeder *self)
{
    return self->reach_ns;
}

double
weft_feeder_get_fraction(const WeftFeeder *self, guint trace)
{
    return (double)self->places[trace].chunk / MAX(weft_store_get_n_chunks(get_trace(self, trace).store), 1);
}
