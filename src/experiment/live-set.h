/* live-set.h: the live sessions among an experiment's paths. Any thread may call these.
 *
 * Whoever loads the same paths more than once holds a set, and passes it with each request. */
#pragma once

#include <glib.h>

typedef struct WeftLiveSet WeftLiveSet;
typedef struct WeftLiveSession WeftLiveSession;

/* The flags are set if they hold for any session. */
typedef struct {
    guint n_sessions;
    guint64 n_events; /* that have arrived, even in a pause */
    gboolean is_running;
    gboolean is_connecting;
    gboolean is_paused;
    gboolean has_trouble;
    gboolean has_failed; /* before it was even attached */
} WeftLiveStatus;

/* It shares those sessions of @earlier, which may be NULL, that are among @paths. */
WeftLiveSet *weft_live_set_new(WeftLiveSet *earlier, const char *const *paths);
WeftLiveSet *weft_live_set_ref(WeftLiveSet *self);

/* The last one may wait a tenth of a second. */
void weft_live_set_unref(WeftLiveSet *self);

/* Connects to those of @paths that are live sessions, and new to it. */
void weft_live_set_join(WeftLiveSet *self, const char *const *paths);

/* Borrowed; NULL if @path has not been joined. */
WeftLiveSession *weft_live_set_find(WeftLiveSet *self, const char *path);

WeftLiveStatus weft_live_set_get_status(WeftLiveSet *self);

/* The sessions end soon after, and keep what has arrived. */
void weft_live_set_stop(WeftLiveSet *self);

/* In a pause events are still received, but loads do not see them. */
void weft_live_set_pause(WeftLiveSet *self, gboolean is_paused);

/* What another process needs in place of @path, which is at or below a session's, to read the same events. NULL for
 * any other path. */
char *weft_live_set_dup_visit_path(WeftLiveSet *self, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLiveSet, weft_live_set_unref)
