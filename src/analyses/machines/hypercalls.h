/* hypercalls.h: pairs the two ends of the hypercalls by which guests let their clocks be compared. */
#pragma once

#include "guest-search.h"

/* One end of the way into the host, or of the way back. */
typedef struct {
    gint64 uid;
    gint64 count;
    gint64 time_ns;
    guint16 host;
    guint8 is_return;
    guint8 witness; /* a WeftWitness */
} WeftCallEnd;

typedef enum {
    WEFT_WITNESS_GUEST,
    WEFT_WITNESS_ADD_ON, /* the host's `vmsync_*`, which lie closer to the guest's than */
    WEFT_WITNESS_KVM,    /* its `kvm_hypercall` */
    WEFT_N_WITNESSES,
} WeftWitness;

/* Sorts @ends, adds their pairs to @messages (of WeftGuestMessage), and sets the @ties of those guests. */
void weft_hypercalls_pair(GArray *ends, GArray *messages, WeftGuestTie *ties);
