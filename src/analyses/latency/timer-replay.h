/* timer-replay.h: a replay that knows when each high-resolution timer was due, and whom it woke. */
#pragma once

#include "replay/replay.h"

/* A timer whose callback runs. */
typedef struct {
    gint64 handled_ns;
    gint64 due_ns;    /* the earliest that it was set for; WEFT_ARG_ABSENT if its start was not seen */
    gint64 slack_ns;  /* how much later it was allowed to be; likewise */
    guint32 function; /* its callback's name or address, interned */
    guint cpu;
} WeftExpiry;

/* The first member of an analysis's own structure. */
typedef struct {
    WeftReplay base;

    /* Once for each callback, with the first thread that it wakes, or else with NULL as it returns. */
    void (*on_expiry)(WeftReplay *replay, const WeftExpiry *expiry, WeftReplayThread *woken);

    /* The rest is private. */
    GHashTable *timers;
    GArray *cpus;
} WeftTimerReplay;

/* clang-format off */
#define WEFT_TIMER_RULES(are_needed) \
    {weft_timer_replay_handle_start, .names = weft_timer_start_names, .is_needed = (are_needed), \
     .fields = {"hrtimer", "softexpires", "expires"}}, \
    {weft_timer_replay_handle_expiry, WEFT_KERNEL_TIMER_ENTRY, .is_needed = (are_needed), \
     .fields = {"hrtimer", "now", "function"}}, \
    {weft_timer_replay_handle_return, WEFT_KERNEL_TIMER_EXIT, .is_needed = (are_needed)}, \
    {weft_timer_replay_handle_wake, WEFT_KERNEL_WAKING}, \
    {weft_timer_replay_handle_wake, WEFT_KERNEL_WAKEUP}
/* clang-format on */

extern const char *const weft_timer_start_names[];

void weft_timer_replay_handle_start(WeftReplay *replay, const WeftReplayEvent *event);
void weft_timer_replay_handle_expiry(WeftReplay *replay, const WeftReplayEvent *event);
void weft_timer_replay_handle_return(WeftReplay *replay, const WeftReplayEvent *event);
void weft_timer_replay_handle_wake(WeftReplay *replay, const WeftReplayEvent *event);

/* For the WeftReplayClass. */
void weft_timer_replay_init(WeftReplay *replay);
void weft_timer_replay_clear(WeftReplay *replay);
void weft_timer_replay_end_trace(WeftReplay *replay, gint64 end_ns);
