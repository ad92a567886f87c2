/* inquiry.h: "Why?", asked of the selected interval. It replays on a worker, then selects the event that it found.
 *
 * "slow" tells that the user is left waiting. "ended" passes the WeftCause, whose file is NULL where no XML set the
 * state; or NULL if there is no answer. */
#pragma once

#include "viewpoint.h"

#define WEFT_TYPE_INQUIRY (weft_inquiry_get_type())
G_DECLARE_FINAL_TYPE(WeftInquiry, weft_inquiry, WEFT, INQUIRY, GObject)

WeftInquiry *weft_inquiry_new(WeftViewpoint *viewpoint);

/* Whether the subject is an interval of an XML view or a state explorer. */
gboolean weft_inquiry_is_apt(WeftViewpoint *viewpoint);

/* Ends the one under way, if any. */
void weft_inquiry_start(WeftInquiry *self);
void weft_inquiry_cancel(WeftInquiry *self);
