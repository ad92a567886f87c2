/* json-problems.h: warns of the first few places in a JSON file that were not understood, and counts the rest. */
#pragma once

#include "event-sink.h"
#include "json-stream.h"

/* All is borrowed. */
typedef struct {
    const char *path;
    WeftJsonStream *stream;
    WeftEventSink *sink;
    guint64 count;
    gsize told_offset; /* of the last */
} WeftJsonProblems;

static inline WeftJsonProblems
weft_json_problems_make(const char *path, WeftJsonStream *stream, WeftEventSink *sink)
{
    return (WeftJsonProblems){path, stream, sink, .told_offset = G_MAXSIZE};
}

void weft_json_problems_tell(WeftJsonProblems *self, gsize offset, const char *cause);

/* Fails if the stream has stopped at a problem before any event was read. */
gboolean weft_json_problems_finish(WeftJsonProblems *self, GError **error);
