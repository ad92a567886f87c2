/* habits.h: how far an act strays from a program's in the baseline. Neither order nor repetition plays a part. */
#pragma once

#include "profile.h"

/* An act that scores more is flagged. */
#define WEFT_RESOURCE_THRESHOLD 0.5

/* From the most familiar. */
typedef enum {
    WEFT_ACT_IS_KNOWN,
    WEFT_ACT_IS_RENUMBERED,
    WEFT_ACT_IS_ONE_OF_MANY,
    WEFT_ACT_READS_OWN_FILE,
    WEFT_ACT_IS_OTHERS,
    WEFT_ACT_IS_NEW,
} WeftStrangeness;

double weft_strangeness_get_score(WeftStrangeness self);

/* For programs: "one-of-many". */
const char *weft_strangeness_get_id(WeftStrangeness self);

typedef struct WeftHabits WeftHabits;

/* @profile is one of @baseline, or an empty one. Both are borrowed. */
WeftHabits *weft_habits_new(const WeftProfiles *baseline, const WeftProgramProfile *profile);
void weft_habits_free(WeftHabits *self);
WeftStrangeness weft_habits_judge(const WeftHabits *self, const char *act);
