/* pauses.h: lines up two clocks by this alone: a guest's CPU records nothing while its vCPU is out of the guest. */
#pragma once

#include "channel.h"

/* Shorter ones tell too little to be worth keeping. */
#define WEFT_MIN_PAUSE_NS 300000

/* An absence of a vCPU on the host's clock, and the silence around it on the guest's. */
typedef struct {
    WeftRange absence;
    WeftRange silence;
} WeftPause;

typedef struct {
    guint score;    /* how many silences were hardly longer than their absences; 0 if the two do not belong together */
    guint rival;    /* that of the next best way to line them up */
    GArray *pauses; /* of WeftPause, or NULL */
} WeftPauseMatch;

/* Both are of WeftRange, in order. The guest's trace covers @recorded. The clocks may be any distance apart. */
WeftPauseMatch weft_pauses_match(const GArray *absences, const GArray *silences, WeftRange recorded);
void weft_pause_match_clear(WeftPauseMatch *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftPauseMatch, weft_pause_match_clear)
