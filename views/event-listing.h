/* event-listing.h: what the events table shows: all events or some, in the order of any column. Immutable. */
#pragma once

#include "event-order.h"

#define WEFT_NOT_LISTED G_MAXUINT64

typedef struct {
    WeftExperiment *experiment;
    WeftEventSubset *subset; /* or NULL for every event */
    guint64 first, end;      /* which of those rows it has */
    GArray *order;           /* see weft_event_rows_sort(); NULL for the order of time */
    gboolean is_reversed;    /* that order */
} WeftEventListing;

/* In order of time. @subset may be NULL. */
WeftEventListing *weft_event_listing_new(WeftExperiment *experiment, WeftEventSubset *subset, gboolean is_reversed);
void weft_event_listing_free(WeftEventListing *self);

/* Before it is shared: keeps to the events in @range. */
void weft_event_listing_narrow(WeftEventListing *self, WeftRange range);

static inline WeftEventRows
weft_event_listing_get_rows(const WeftEventListing *self)
{
    return (WeftEventRows){self->experiment, self->subset};
}

static inline guint64
weft_event_listing_get_length(const WeftEventListing *self)
{
    return self->end - self->first;
}

/* A list that starts at @position, and goes on in order of time. */
WeftEventList *weft_event_listing_open(const WeftEventListing *self, guint64 position);

/* Between a position in the listing, and a row among all events of its experiment. For an event that is left out, the
 * second gives the next in time, or WEFT_NOT_LISTED if it is sorted otherwise. */
guint64 weft_event_listing_get_event(const WeftEventListing *self, guint64 position);
guint64 weft_event_listing_locate(const WeftEventListing *self, guint64 event_row);

/* The row in @to of the event in @row of @from, or of the next event that @to has. Both are of one experiment. */
guint64 weft_event_rows_carry(WeftEventRows from, guint64 row, WeftEventRows to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEventListing, weft_event_listing_free)
