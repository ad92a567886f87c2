/* lttng-daemon.h: a session daemon for one test. It is unprivileged, has a home of its own, and cannot trace the
 * kernel.
 */
#pragma once

#include "scratch.h"

#include <gio/gio.h>

typedef struct {
    WeftScratch *home; /* the daemon's user may write here */

    /* Words for sh that run the command after them as that user, with that home. Put them before `lttng`,
     * `lttng-relayd` and every traced program: without them, root would reach or start the system's daemon. */
    char *as_user;
    GSubprocess *process;
} WeftLttngDaemon;

/* Returns once it answers. NULL if LTTng is not installed, or if commands would reach the system's daemon instead. */
WeftLttngDaemon *weft_lttng_daemon_new(void);
void weft_lttng_daemon_free(WeftLttngDaemon *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLttngDaemon, weft_lttng_daemon_free)
