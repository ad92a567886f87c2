/* open-requests.h: gathers steps by their request, in bounded memory, and hands each request on once it is over. */
#pragma once

#include "step-reader.h"

#define WEFT_MAX_REQUEST_STEPS 256

typedef struct WeftRequestSink WeftRequestSink;

/* The first member of its owner's structure. */
struct WeftRequestSink {
    void (*take)(WeftRequestSink *self, const WeftClusterStep *steps, guint n_steps);
};

typedef struct WeftOpenRequests WeftOpenRequests;

WeftOpenRequests *weft_open_requests_new(const WeftClusterScheme *scheme, WeftRequestSink *sink);

/* Those that are still open are dropped. */
void weft_open_requests_free(WeftOpenRequests *self);

/* In order of time. */
void weft_open_requests_add(WeftOpenRequests *self, const WeftClusterStep *step);

/* Hands on the rest. Returns how many had to be cut off before, for lack of room. */
guint64 weft_open_requests_finish(WeftOpenRequests *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftOpenRequests, weft_open_requests_free)
