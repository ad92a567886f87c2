/* matches.h: where a filter holds in one timeline: at intervals of its rows, or else at the events that were recorded
 * on them. Immutable. */
#pragma once

#include "event-subset.h"
#include "filter.h"
#include "timeline.h"

#define WEFT_MAX_MARKED_EVENTS 4000000

typedef struct WeftMatches WeftMatches;

/* What a search reports to and obeys. Any may be NULL. */
typedef struct {
    GCancellable *cancellable;
    void (*on_progress)(double fraction, gpointer user_data);
    gpointer user_data;
} WeftSearchWatch;

/* The intervals that match. With none, or if the filter names what intervals lack, the @events that match, which may
 * be NULL. Sets @matches to NULL where neither says anything about @timeline. Not on the main thread. */
gboolean weft_matches_search(WeftFilter *filter, WeftTimeline *timeline, const WeftExperiment *experiment,
                             const WeftEventSubset *events, const WeftSearchWatch *watch, WeftMatches **matches,
                             GError **error);
WeftMatches *weft_matches_ref(WeftMatches *self);
void weft_matches_unref(WeftMatches *self);

const WeftTimeline *weft_matches_get_timeline(const WeftMatches *self);
gboolean weft_matches_are_events(const WeftMatches *self);

/* One that a row shares with its parent, as an IRQ's lane does with its CPU, counts once. */
guint64 weft_matches_get_count(const WeftMatches *self);

gboolean weft_matches_overlap(const WeftMatches *self, guint row, WeftRange range);

/* Sets the byte of each pixel that holds some of a match of @row. The cost follows pixels, not matches. */
void weft_matches_mark_pixels(const WeftMatches *self, guint row, const WeftPixelGrid *grid, guint8 *marks);

/* Matches are ordered by start, then by row. */
typedef struct {
    gint64 start_ns;
    guint row;
} WeftMatchPlace;

/* Moves @place to the first matching interval after it (@direction 1), or the last before it (-1). */
gboolean weft_matches_step(const WeftMatches *self, int direction, WeftMatchPlace *place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftMatches, weft_matches_unref)
