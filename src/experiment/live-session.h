/* live-session.h: one visit to a live session, received on a thread of its own. Any thread may call these.
 *
 * It outlasts loads, which only look at what has arrived: a second connection would find all that gone. */
#pragma once

#include "cache-key.h"
#include "live-set.h"
#include "store.h"

/* Starts receiving; or, if @path names an earlier visit, takes that from the cache. */
WeftLiveSession *weft_live_session_new(const char *path);
WeftLiveSession *weft_live_session_ref(WeftLiveSession *self);

/* The last one hangs up, and waits for the thread. */
void weft_live_session_unref(WeftLiveSession *self);

/* As it was given. */
const char *weft_live_session_get_path(const WeftLiveSession *self);

/* By which other processes find what has arrived, once the visit is over. */
char *weft_live_session_dup_visit_path(const WeftLiveSession *self);

void weft_live_session_stop(WeftLiveSession *self);
void weft_live_session_set_paused(WeftLiveSession *self, gboolean is_paused);

/* Adds to @status what concerns @self. */
void weft_live_session_add_status(WeftLiveSession *self, WeftLiveStatus *status);

/* What has arrived, or had when it was paused. */
typedef struct {
    GPtrArray *stores; /* each has events; one that is complete grows no more. Later ones are only added at the end. */
    gboolean is_over;
    const char *trouble; /* why it is over before its time, or has no stores; or NULL. The session owns it. */
    const char *gap;     /* likewise, a warning that some of it is missing */
} WeftLiveArrivals;

WeftLiveArrivals weft_live_session_dup_arrivals(WeftLiveSession *self);
void weft_live_arrivals_clear(WeftLiveArrivals *self);

/* Of the store at @index, once that is complete. */
WeftCacheKey weft_live_session_get_key(const WeftLiveSession *self, guint index);

/* Below the session's path, as LTTng would name its folder. NULL if that path is of another trace alone. */
char *weft_live_session_dup_trace_path(const WeftLiveSession *self, const GPtrArray *stores, guint index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftLiveArrivals, weft_live_arrivals_clear)
