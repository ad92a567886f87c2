/* event-parties.h: which threads an event concerns. One thread at a time. */
#pragma once

#include "event-list.h"
#include "kernel-class.h"
#include "kernel/kernel-results.h"

/* Tids are 0 where there is no such thread, or it is not known. */
typedef struct {
    WeftKernelMeaning meaning;
    gint32 recorder;
    gint32 woken;              /* or switched in */
    const char *recorder_name; /* as the event's context has it, or "" */
    gboolean is_user_space;
} WeftParties;

typedef struct WeftPartyFinder WeftPartyFinder;

/* For the events of one host. @kernel, which may be NULL, must outlive it. */
WeftPartyFinder *weft_party_finder_new(const WeftKernelResults *kernel);
void weft_party_finder_free(WeftPartyFinder *self);
WeftParties weft_party_finder_find(WeftPartyFinder *self, const WeftListedEvent *listed);

/* An interrupt's events concern no thread, whichever it interrupted. */
static inline gboolean
weft_parties_are_of_interrupt(const WeftParties *self)
{
    return self->meaning == WEFT_KERNEL_SOFTIRQ_RAISE ||
           (self->meaning >= WEFT_KERNEL_IRQ_ENTRY && self->meaning <= WEFT_KERNEL_RECEPTION_EXIT);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPartyFinder, weft_party_finder_free)
