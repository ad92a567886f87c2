#include "live-set.h"

#include "adjustment.h"
#include "live-address.h"
#include "live-session.h"

struct WeftLiveSet {
    GMutex lock;
    GPtrArray *sessions; /* they are only ever added */
};

/* NULL past the last. */
static WeftLiveSession *
get_session(WeftLiveSet *self, guint index)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    return index < self->sessions->len ? self->sessions->pdata[index] : NULL;
}

static void
add_session(WeftLiveSet *self, WeftLiveSession *session)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    g_ptr_array_add(self->sessions, session);
}

WeftLiveSet *
weft_live_set_new(WeftLiveSet *earlier, const char *const *paths)
{
    WeftLiveSet *self = g_atomic_rc_box_new0(WeftLiveSet);
    WeftLiveSession *session;

    g_mutex_init(&self->lock);
    self->sessions = g_ptr_array_new_with_free_func((GDestroyNotify)weft_live_session_unref);
    for (guint i = 0; earlier != NULL && (session = get_session(earlier, i)) != NULL; i++) {
        if (g_strv_contains(paths, weft_live_session_get_path(session)))
            add_session(self, weft_live_session_ref(session));
    }
    return self;
}

WeftLiveSet *
weft_live_set_ref(WeftLiveSet *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void
set_clear(gpointer data)
{
    WeftLiveSet *self = data;

    g_ptr_array_unref(self->sessions);
    g_mutex_clear(&self->lock);
}

void
weft_live_set_unref(WeftLiveSet *self)
{
    g_atomic_rc_box_release_full(self, set_clear);
}

void
weft_live_set_join(WeftLiveSet *self, const char *const *paths)
{
    for (; *paths != NULL; paths++) {
        if (weft_path_is_live(*paths) && weft_live_set_find(self, *paths) == NULL)
            add_session(self, weft_live_session_new(*paths));
    }
}

WeftLiveSession *
weft_live_set_find(WeftLiveSet *self, const char *path)
{
    for (guint i = 0;; i++) {
        WeftLiveSession *session = get_session(self, i);

        if (session == NULL || g_str_equal(weft_live_session_get_path(session), path))
            return session;
    }
}

WeftLiveStatus
weft_live_set_get_status(WeftLiveSet *self)
{
    WeftLiveStatus status = {0};
    WeftLiveSession *session;

    for (guint i = 0; (session = get_session(self, i)) != NULL; i++)
        weft_live_session_add_status(session, &status);
    return status;
}

void
weft_live_set_stop(WeftLiveSet *self)
{
    WeftLiveSession *session;

    for (guint i = 0; (session = get_session(self, i)) != NULL; i++)
        weft_live_session_stop(session);
}

void
weft_live_set_pause(WeftLiveSet *self, gboolean is_paused)
{
    WeftLiveSession *session;

    for (guint i = 0; (session = get_session(self, i)) != NULL; i++)
        weft_live_session_set_paused(session, is_paused);
}

char *
weft_live_set_dup_visit_path(WeftLiveSet *self, const char *path)
{
    WeftLiveSession *session;

    for (guint i = 0; (session = get_session(self, i)) != NULL; i++) {
        const char *rest = weft_path_get_below(path, weft_live_session_get_path(session));
        g_autofree char *visit = rest != NULL ? weft_live_session_dup_visit_path(session) : NULL;

        if (visit != NULL)
            return g_build_filename(visit, rest, NULL);
    }
    return NULL;
}
