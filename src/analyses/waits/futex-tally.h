/* futex-tally.h: the waits of a range, summed up for each futex and each thread that waited on it or woke a waiter. */
#pragma once

#include "lock-waits.h"
#include "segment-set.h"

/* One segment of the lock-waits analysis. Text is borrowed from its set, and "" where there is none. */
typedef struct {
    WeftRange range;
    guint part;
    const char *address;
    gint32 pid; /* these three are 0 if they are not known */
    gint32 tid;
    gint32 waker_tid;
    const char *comm;
    const char *waker_comm;
    const char *operation;
    const char *error;
    gboolean is_mutex;
    gboolean is_incomplete;
} WeftLockWait;

WeftLockWait weft_lock_wait_read(const WeftSegmentSet *set, WeftSegmentPlace place);

/* Of the futex's heading in the view lock-contention, or with a @tid of that waiter's row under it. */
guint64 weft_futex_make_row_key(const char *host, gint32 pid, const char *address, gint32 tid);

typedef struct {
    gint32 tid;
    const char *comm;
    gint64 total_ns;
} WeftFutexParty;

/* Only @n_incomplete and the waiters' presence count the waits whose end was not seen. */
typedef struct {
    guint64 key;
    WeftLockWait longest;
    gboolean is_mutex; /* by the look of all its waits */
    guint64 n_waits;
    guint64 n_timeouts;
    guint64 n_incomplete;
    gint64 total_ns;
    GArray *waiters; /* both of WeftFutexParty, the largest first */
    GArray *wakers;
} WeftFutex;

/* Of WeftFutex, from the waits that overlap @range, mutexes first and then by total. It ends early if it is cancelled.
 */
GPtrArray *weft_futex_tally_take(const WeftSegmentSet *set, WeftRange range, GCancellable *cancellable);

static inline const char *
weft_lock_wait_get_host(const WeftLockWait *self, const WeftSegmentSet *set)
{
    return g_array_index(set->parts, WeftSegmentPart, self->part).name;
}
