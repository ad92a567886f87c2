/* guest-search.h: finds which hosts are guests of others, and the messages between them, before any clock is set. */
#pragma once

#include "analysis.h"
#include "channel.h"
#include "guest-tie.h"

typedef struct {
    guint16 sender;
    guint16 receiver;
    WeftMessageTimes times;
    WeftCarrier carrier;
} WeftGuestMessage;

typedef struct WeftGuestSearch WeftGuestSearch;

/* Whether @store may be that of a guest, or of its host. */
gboolean weft_guest_search_wants(const WeftStore *store);

/* Whether it has events that only guests and their hosts record. Unless some trace does, nothing is searched. */
gboolean weft_guest_search_has_signs(const WeftStore *store);

WeftGuestSearch *weft_guest_search_new(void);
void weft_guest_search_free(WeftGuestSearch *self);

/* As for a pass over all traces. Hosts are numbered as the caller likes. */
void weft_guest_search_begin_trace(WeftGuestSearch *self, const WeftFedTrace *fed, guint16 host);
void weft_guest_search_feed(WeftGuestSearch *self, const WeftFedTrace *fed, guint index, guint first, guint end);

/* Fills in @ties, which has a zeroed element a host. Returns an array of WeftGuestMessage. */
GArray *weft_guest_search_finish(WeftGuestSearch *self, WeftGuestTie *ties);
