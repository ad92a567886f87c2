/* releases.h: when the work that a thread woke up for was due. */
#pragma once

#include "kernel/kernel-results.h"

typedef struct WeftReleases WeftReleases;

/* Of one host. It knows of timers where their analysis has run. @kernel must outlive it. */
WeftReleases *weft_releases_new(const WeftExperiment *experiment, const WeftKernelResults *kernel);

/* Likewise, but it keeps only the timers of @tids, a set of them. */
WeftReleases *weft_releases_new_for_tids(const WeftExperiment *experiment, const WeftKernelResults *kernel,
                                         GHashTable *tids);

void weft_releases_free(WeftReleases *self);

typedef struct {
    gint64 time_ns;
    gboolean is_timer;
} WeftRelease;

/* Of the last wake-up of @thread in @range: when its timer was due, or else when it was woken. A timer counts even if
 * it expired before the thread could sleep. */
gboolean weft_releases_find(const WeftReleases *self, WeftThreadNumber thread, WeftRange range, WeftRelease *release);

/* When a timer first expired for @thread in @range. */
gboolean weft_releases_find_expiry(const WeftReleases *self, WeftThreadNumber thread, WeftRange range, gint64 *time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftReleases, weft_releases_free)
