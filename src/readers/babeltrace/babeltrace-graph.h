/* babeltrace-graph.h: has Babeltrace decode a CTF trace, or a live session, and merge its streams. */
#pragma once

#include "babeltrace-library.h"
#include "source.h"

/* Borrows @message. Returns FALSE to stop. In any case a last call with NULL follows, while classes still exist. */
typedef gboolean (*WeftBabeltraceFunc)(const bt_message *message, gpointer user_data);

/* Calls @func for each message, in order of time. Being stopped is no failure. */
gboolean weft_babeltrace_run(const WeftBabeltrace *bt, const WeftSource *source, WeftBabeltraceFunc func,
                             gpointer user_data, GError **error);

/* Called after every few messages, and whenever there are none yet, in which case it should wait a little. Returns
 * FALSE to stop. */
typedef gboolean (*WeftBabeltracePause)(gboolean is_idle, gpointer user_data);

/* Likewise for the live session at @url, until that is destroyed. @error has only the cause. */
gboolean weft_babeltrace_follow(const WeftBabeltrace *bt, const char *url, WeftBabeltraceFunc func,
                                WeftBabeltracePause pause, gpointer user_data, GError **error);
