/* event-needs.h: tells how to record what an analysis or an output declares. */
#pragma once

#include "analysis.h"

static inline gboolean
weft_event_needs_has_kernel(const WeftEventNeeds *self)
{
    return self->kernel != NULL || self->syscalls != NULL;
}

static inline gboolean
weft_event_needs_is_empty(const WeftEventNeeds *self)
{
    return !weft_event_needs_has_kernel(self) && self->user == NULL;
}

/* Sets a WEFT_ERROR_UNAVAILABLE: @missing, which is translated, and how to record for @id. Returns FALSE. */
gboolean weft_event_needs_fail(const WeftEventNeeds *self, const char *id, const char *missing, GError **error);

/* Such a @message without the commands, for where a button takes their place. */
char *weft_event_needs_dup_gist(const char *message);
