/* clock-offer.h: what the banner proposes where the traces may not be on one clock. */
#pragma once

#include "document.h"

typedef struct {
    char *text; /* newly allocated; NULL if there is nothing to propose */
    const char *button;
    const char *action;
} WeftClockOffer;

/* Nothing until the traces have been read, or once the user has chosen. */
WeftClockOffer weft_clock_offer_make(WeftDocument *document);

/* Whether @action is that of an offer which can be declined for good. */
gboolean weft_clock_offer_has_action(const char *action);

/* The workspace remembers it. */
void weft_clock_offer_decline(WeftDocument *document);
