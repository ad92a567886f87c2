/* tcp-matcher.h: pairs the sightings of TCP segments by their headers, in bounded memory and whatever the clocks. */
#pragma once

#include "sighting.h"

typedef struct WeftTcpMatcher WeftTcpMatcher;

/* What memory cannot hold goes to a nameless file in @folder. */
WeftTcpMatcher *weft_tcp_matcher_new(const char *folder, WeftMatchSink *sink);
void weft_tcp_matcher_free(WeftTcpMatcher *self);

/* In order of time. */
void weft_tcp_matcher_add(WeftTcpMatcher *self, guint32 seq, guint32 ack, const WeftSighting *sighting);

/* After the last: hands some thousands of matches to the sink. */
gboolean weft_tcp_matcher_step(WeftTcpMatcher *self, gboolean *is_done, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTcpMatcher, weft_tcp_matcher_free)
