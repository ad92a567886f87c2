/* event-needs.h: tells how to record what an analysis or an output declares. */
#pragma once

#include "analysis.h"

/* What all events of user space are recorded with. */
#define WEFT_USER_CONTEXTS "vtid,vpid,procname"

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

/* Sets a WEFT_ERROR_UNAVAILABLE: @missing, which is translated, and how to record for @id. That includes the events of
 * @base, the analysis that it builds on or NULL, if @experiment lacks those too. Returns FALSE. */
gboolean weft_event_needs_fail(const WeftEventNeeds *self, const WeftAnalysis *base, const WeftExperiment *experiment,
                               const char *id, const char *missing, GError **error);

/* Such a @message without the commands, for where a button takes their place. */
char *weft_event_needs_dup_gist(const char *message);
