/* event-filter.h: finds the events that match a filter. All of this may take a while: not on the main thread. */
#pragma once

#include "event-list.h"
#include "event-schema.h"

typedef struct {
    const WeftRange *range; /* if set, matches outside it may be left out */
    guint n_threads;        /* 0 for one a core */

    /* Called on the calling thread some times a second, if set. */
    void (*on_progress)(double fraction, gpointer user_data);
    gpointer user_data;
} WeftSelectOptions;

/* Every match, to be listed with WeftEventRows. @options may be NULL. Fails if it is cancelled, or if a regular
 * expression runs away. */
WeftEventSubset *weft_event_filter_select(WeftFilter *filter, const WeftEventSchema *schema,
                                          const WeftSelectOptions *options, GCancellable *cancellable, GError **error);

typedef enum {
    WEFT_SEEK_FORWARD,  /* the first match at or after a row */
    WEFT_SEEK_BACKWARD, /* the last match before it */
} WeftSeekDirection;

#define WEFT_NO_MATCH G_MAXUINT64

/* Moves @row, a row among every event, to a match, or to WEFT_NO_MATCH. It reads no further than it must. */
gboolean weft_event_filter_seek(WeftFilter *filter, const WeftEventSchema *schema, WeftSeekDirection direction,
                                guint64 *row, GCancellable *cancellable, GError **error);
