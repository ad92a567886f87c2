/* submissions.h: the events that tell that the running thread has asked a block device for something. */
#pragma once

#include "replay/replay.h"

/* From the surest on. A request is often issued by another thread than the one that made it. */
#define WEFT_N_SUBMISSION_STAGES 4
extern const char *const weft_submission_names[WEFT_N_SUBMISSION_STAGES][2];

#define WEFT_SUBMISSION_RULE(handle, stage)                                                                            \
    {                                                                                                                  \
        handle, WEFT_KERNEL_OTHER, weft_submission_names[stage], .fields = {"dev", "nr_sector", "rwbs"},               \
                                                                 .is_aside = TRUE                                      \
    }
#define WEFT_SUBMISSION_RULES(handle)                                                                                  \
    WEFT_SUBMISSION_RULE(handle, 0), WEFT_SUBMISSION_RULE(handle, 1), WEFT_SUBMISSION_RULE(handle, 2),                 \
        WEFT_SUBMISSION_RULE(handle, 3)

typedef struct {
    gint64 device;
    gint64 read_bytes; /* 0 for all but reads */
} WeftBlockSubmission;

/* The names of the one rule to go by in the present trace, so that nothing counts twice; NULL if it has none. */
const char *const *weft_submissions_choose(const WeftReplay *replay);

WeftBlockSubmission weft_submission_read(WeftReplay *replay, const WeftReplayEvent *event);
