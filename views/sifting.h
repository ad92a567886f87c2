/* sifting.h: all that one filter finds among the events and in the timelines. Immutable. */
#pragma once

#include "matches.h"

typedef struct {
    WeftFilter *filter;
    WeftExperiment *experiment;
    WeftEventSubset *events; /* NULL if the filter names something that events lack */
    GPtrArray *matches;      /* of WeftMatches, for those timelines that the filter says something about */
    GArray
        *threads; /* of WeftThreadId: those that match, if the filter is about threads alone and they are not legion */
} WeftSifting;

/* @timelines were built from @experiment. Fails if it is cancelled, or if a regular expression runs away. Not on the
 * main thread. */
WeftSifting *weft_sifting_new(WeftFilter *filter, WeftExperiment *experiment, const GPtrArray *timelines,
                              const WeftSearchWatch *watch, GError **error);
void weft_sifting_free(WeftSifting *self);

/* NULL if it has none for @timeline. Either argument may be NULL. */
WeftMatches *weft_sifting_find(const WeftSifting *self, const WeftTimeline *timeline);

/* 0 where it is events that are marked in @timeline. */
guint64 weft_sifting_count_intervals(const WeftSifting *self, const WeftTimeline *timeline);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSifting, weft_sifting_free)
