/* live-sessions.h: asks a relay daemon for its sessions, since Babeltrace does not say why it cannot follow one. */
#pragma once

#include "babeltrace-library.h"

/* Whether @relay has the session @url, and no other viewer on it. If not, @error says what it does have. */
gboolean weft_live_sessions_check(const WeftBabeltrace *bt, const char *relay, const char *url, GError **error);
