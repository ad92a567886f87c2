/* signature.h: what an event's own contexts say of who recorded it. */
#pragma once

#include "event.h"

typedef struct {
    gint32 tid, pid;  /* each -1 if it is not said */
    const char *name; /* the trace's bytes, or "" */
} WeftSignature;

WeftSignature weft_event_get_signature(const WeftEvent *self);
