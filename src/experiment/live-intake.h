/* live-intake.h: the inputs that come from live sessions. */
#pragma once

#include "input.h"

/* It borrows all but the count, which starts at 0. */
typedef struct {
    const WeftLoadRequest *request;
    GPtrArray *inputs; /* of WeftInput; those of files may be among them */
    guint n_changes;   /* how many traces had begun, plus how many had ended */
} WeftLiveIntake;

typedef enum {
    WEFT_LIVE_NOTHING_NEW,
    WEFT_LIVE_GROWN,
    WEFT_LIVE_OTHER_TRACES, /* one has begun or ended, which takes a new intake */
} WeftLiveNews;

/* Adds an input for each trace that has begun, and newly allocated sentences to @warnings. A session that could not be
 * reached fails, as a missing file does. */
gboolean weft_live_intake_list(WeftLiveIntake *self, GPtrArray *warnings, GError **error);

/* Gives those inputs what has arrived since. */
WeftLiveNews weft_live_intake_catch_up(WeftLiveIntake *self);
