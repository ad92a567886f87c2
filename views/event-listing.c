#include "event-listing.h"

WeftEventListing *
weft_event_listing_new(WeftExperiment *experiment, WeftEventSubset *subset, gboolean is_reversed)
{
    WeftEventListing *self = g_new(WeftEventListing, 1);

    *self = (WeftEventListing){weft_experiment_ref(experiment), subset != NULL ? weft_event_subset_ref(subset) : NULL,
                               .is_reversed = is_reversed};
    self->end = weft_event_rows_get_count(weft_event_listing_get_rows(self));
    return self;
}

void
weft_event_listing_free(WeftEventListing *self)
{
    g_clear_pointer(&self->order, g_array_unref);
    g_clear_pointer(&self->subset, weft_event_subset_unref);
    weft_experiment_unref(self->experiment);
    g_free(self);
}

void
weft_event_listing_narrow(WeftEventListing *self, WeftRange range)
{
    self->first = weft_event_rows_count_before(weft_event_listing_get_rows(self), range.start_ns);
    self->end = weft_event_rows_count_before(weft_event_listing_get_rows(self), range.end_ns);
}

guint64
weft_event_rows_carry(WeftEventRows from, guint64 row, WeftEventRows to)
{
    if (row >= weft_event_rows_get_count(from))
        return weft_event_rows_get_count(to);
    if (from.subset == to.subset)
        return row;

    g_autoptr(WeftEventList) list = weft_event_list_new_for_rows(from, row);
    WeftListedEvent listed = {0};

    weft_event_list_next(list, &listed);
    return weft_event_rows_find(to, listed.trace_index, listed.number);
}

static guint64
get_row(const WeftEventListing *self, guint64 position)
{
    if (self->order != NULL)
        return self->first + g_array_index(self->order, guint32, position);
    return self->is_reversed ? self->end - 1 - position : self->first + position;
}

WeftEventList *
weft_event_listing_open(const WeftEventListing *self, guint64 position)
{
    return weft_event_list_new_for_rows(weft_event_listing_get_rows(self), get_row(self, position));
}

guint64
weft_event_listing_get_event(const WeftEventListing *self, guint64 position)
{
    return weft_event_rows_carry(weft_event_listing_get_rows(self), get_row(self, position),
                                 (WeftEventRows){self->experiment});
}

guint64
weft_event_listing_locate(const WeftEventListing *self, guint64 event_row)
{
    guint64 row =
        weft_event_rows_carry((WeftEventRows){self->experiment}, event_row, weft_event_listing_get_rows(self));

    if (self->first == self->end)
        return WEFT_NOT_LISTED;
    if (self->order == NULL) {
        row = CLAMP(row, self->first, self->end - 1);
        return self->is_reversed ? self->end - 1 - row : row - self->first;
    }
    for (guint position = 0; position < self->order->len; position++) {
        if (self->first + g_array_index(self->order, guint32, position) == row)
            return weft_event_listing_get_event(self, position) == event_row ? position : WEFT_NOT_LISTED;
    }
    return WEFT_NOT_LISTED;
}
