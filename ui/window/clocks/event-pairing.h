/* event-pairing.h: lines up two hosts on two events that the user says happened together. */
#pragma once

#include "clock-offer.h"
#include "viewpoint.h"

#include <gtk/gtk.h>

typedef enum {
    WEFT_PAIRING_IDLE,
    WEFT_PAIRING_WANTS_FIRST,
    WEFT_PAIRING_WANTS_SECOND,
} WeftPairingStep;

/* All zeros is idle. */
typedef struct {
    WeftPairingStep step;
    guint host; /* these two of the first event */
    gint64 time_ns;
} WeftEventPairing;

/* Starts, or takes the selected event. With the second, it shifts that one's host through an action of @widget. */
void weft_event_pairing_advance(WeftEventPairing *self, WeftViewpoint *viewpoint, GtkWidget *widget);

/* What to do next, unless it is idle. */
WeftClockOffer weft_event_pairing_make_prompt(const WeftEventPairing *self, WeftViewpoint *viewpoint);
