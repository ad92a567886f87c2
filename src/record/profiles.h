/* profiles.h: names for the views that one question takes. Which events those need is for their analyses to say. */
#pragma once

#define WEFT_MAX_PROFILE_OUTPUTS 10

typedef struct {
    const char *name;
    const char *title;                             /* not yet translated */
    const char *description;                       /* likewise */
    const char *outputs[WEFT_MAX_PROFILE_OUTPUTS]; /* ids of views or tables; NULL-terminated */
} WeftProfile;

/* The first is the default, and the last has no name. */
extern const WeftProfile weft_profiles[];
