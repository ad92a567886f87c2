/* live-relay.h: a real live session of user-space events, with a relay daemon of its own on loopback. */
#pragma once

#include "lttng-daemon.h"

typedef struct {
    WeftLttngDaemon *daemon;
    GSubprocess *process;
    char *relay; /* net://127.0.0.1:PORT */
    char *url;   /* of the session, which has been started */
    guint n_said;
} WeftLiveRelay;

/* @buffers is "uid" or "pid". NULL as weft_lttng_daemon_new() is. */
WeftLiveRelay *weft_live_relay_new(const char *buffers);
void weft_live_relay_free(WeftLiveRelay *self);

/* Runs `lttng` with these words, which must succeed. */
void weft_live_relay_tell(const WeftLiveRelay *self, const char *words);

/* A new process records @count events lttng_ust_tracef:event. Their field msg counts on from 0 through all calls. */
void weft_live_relay_say(WeftLiveRelay *self, guint count);

/* Returns once a viewer is attached, which gets only what is said from then on. */
void weft_live_relay_await_viewer(const WeftLiveRelay *self);

/* As a crash would. */
void weft_live_relay_kill(WeftLiveRelay *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLiveRelay, weft_live_relay_free)
