/* guest-tie.h: what makes one host of an experiment the guest of another. */
#pragma once

#include <glib.h>

/* With what its id is. */
typedef enum {
    WEFT_TIE_NONE,
    WEFT_TIE_HYPERCALLS, /* the `vm_uid` that both recorded */
    WEFT_TIE_ACTIVITY,   /* the tid of a vCPU that is out of the guest just when one of the guest's CPUs is silent */
    WEFT_TIE_SETTING,    /* the pid of its process, or the tid of a vCPU */
} WeftTieKind;

typedef struct {
    guint32 kind; /* a WeftTieKind */
    guint32 parent;
    gint64 id;
} WeftGuestTie;
