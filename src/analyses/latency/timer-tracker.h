/* timer-tracker.h: when each high-resolution timer was due, for a replay that hands it their events. */
#pragma once

#include "replay/replay.h"

/* The kinds of event, for rules. */
#define WEFT_TIMER_START .names = weft_timer_start_names, .fields = {"hrtimer", "softexpires", "expires"}
#define WEFT_TIMER_EXPIRY WEFT_KERNEL_TIMER_ENTRY, .fields = {"hrtimer", "now", "function"}

extern const char *const weft_timer_start_names[];

/* A timer whose callback runs. */
typedef struct {
    gint64 handled_ns;
    gint64 due_ns;    /* the earliest that it was set for; WEFT_ARG_ABSENT if its start was not seen */
    gint64 slack_ns;  /* how much later it was allowed to be; likewise */
    guint32 function; /* its callback's name or address, interned */
    guint cpu;
    gboolean has_woken;
} WeftExpiry;

typedef struct WeftTimerTracker WeftTimerTracker;

WeftTimerTracker *weft_timer_tracker_new(void);
void weft_timer_tracker_free(WeftTimerTracker *self);
void weft_timer_tracker_forget(WeftTimerTracker *self);

void weft_timer_tracker_start(WeftTimerTracker *self, const WeftReplayEvent *event);
void weft_timer_tracker_expire(WeftTimerTracker *self, WeftReplay *replay, const WeftReplayEvent *event);

/* The timer whose callback runs on @cpu, or NULL. */
WeftExpiry *weft_timer_tracker_get_running(WeftTimerTracker *self, guint cpu);

/* The same, as the callback returns. Borrowed until the next call. */
const WeftExpiry *weft_timer_tracker_finish(WeftTimerTracker *self, guint cpu);
