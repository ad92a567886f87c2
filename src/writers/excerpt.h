/* excerpt.h: the part of an experiment that is exported. */
#pragma once

#include "event-list.h"

typedef struct {
    WeftExperiment *experiment;
    const WeftEventSubset *subset; /* the events that match the filter, or NULL for all */
    WeftRange range;

    void (*on_progress)(double fraction, gpointer user_data); /* or NULL */
    gpointer user_data;
    guint64 n_expected; /* events, and whatever else a writer adds */
    guint64 n_written;
} WeftExcerpt;

guint64 weft_excerpt_count_events(const WeftExcerpt *self);

/* The part of @loss that is in the range, on the experiment's clock. One at no known time is at the trace's start. */
WeftRange weft_excerpt_clip_loss(const WeftExcerpt *self, const WeftTrace *trace, const WeftLoss *loss);

/* Whether an entry of a trace's environment still holds. Those about its clock do not, since it may have been moved. */
gboolean weft_excerpt_keeps_key(const char *key);

/* Counts one more of what is expected. */
void weft_excerpt_advance(WeftExcerpt *self);

/* Its events in all traces, in order. They count as written. */
WeftEventList *weft_excerpt_new_list(const WeftExcerpt *self);
gboolean weft_excerpt_next(WeftExcerpt *self, WeftEventList *list, WeftListedEvent *event);

/* Its events in one trace. */
typedef struct {
    const WeftExcerpt *excerpt;
    guint trace;
    guint64 next;
    guint64 end;
    WeftCursor *cursor;
} WeftExcerptWalk;

WeftExcerptWalk weft_excerpt_walk(const WeftExcerpt *self, guint trace);
void weft_excerpt_walk_clear(WeftExcerptWalk *self);

/* @event's time is on the experiment's clock, and its number is then one less than @self's next. */
gboolean weft_excerpt_walk_next(WeftExcerptWalk *self, WeftEvent *event);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftExcerptWalk, weft_excerpt_walk_clear)
