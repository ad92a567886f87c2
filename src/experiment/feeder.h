/* feeder.h: hands a pass the events of its traces, a step at a time. */
#pragma once

#include "trace-choice.h"

typedef enum {
    WEFT_FEED_MORE,
    WEFT_FEED_DONE,
    WEFT_FEED_GUESSED_WRONG, /* the pass may still be fed the rest */
    WEFT_FEED_REFUSED,
} WeftFeedOutcome;

typedef struct WeftFeeder WeftFeeder;

/* @choice must keep its traces for as long as the feeder lives. */
WeftFeeder *weft_feeder_new(const WeftTraceChoice *choice, WeftPass *pass);
void weft_feeder_free(WeftFeeder *self);

/* Whether enough has been imported for a step. @self is NULL for a pass that has yet to begin. */
gboolean weft_feeder_is_ready(const WeftFeeder *self, const WeftTraceChoice *choice);

/* How many of the next steps are sure to feed a chunk of the trace in hand, and do nothing else. */
guint weft_feeder_count_waiting(const WeftFeeder *self);

/* About one chunk. Sets @error if the pass refuses to go on. */
WeftFeedOutcome weft_feeder_step(WeftFeeder *self, GError **error);

/* Just after the last event that was fed, on the experiment's clock. */
gint64 weft_feeder_get_reach(const WeftFeeder *self);

/* The share that has been fed of what has been imported of one of the chosen traces. */
double weft_feeder_get_fraction(const WeftFeeder *self, guint trace);
