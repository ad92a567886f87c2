/* perf-header.h: the comments in which `perf script --header` tells of the machine and the recording. */
#pragma once

#include "event-sink.h"

/* Starts zeroed. */
typedef struct {
    char machine[32];
    WeftRange samples; /* from the first to the last */
} WeftPerfHeader;

/* The value in "# KEY : VALUE" at the start of @line, or NULL. */
const char *weft_perf_header_get(const char *line, const char *key);

void weft_perf_header_read(WeftPerfHeader *self, const char *line, WeftEventSink *sink);
