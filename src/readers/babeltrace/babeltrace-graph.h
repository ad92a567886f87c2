/* babeltrace-graph.h: has Babeltrace decode a CTF trace and merge its streams. */
#pragma once

#include "babeltrace-library.h"
#include "source.h"

/* Borrows @message. Returns FALSE to stop. In any case a last call with NULL follows, while classes still exist. */
typedef gboolean (*WeftBabeltraceFunc)(const bt_message *message, gpointer user_data);

/* Calls @func for each message, in order of time. Being stopped is no failure. */
gboolean weft_babeltrace_run(const WeftBabeltrace *bt, const WeftSource *source, WeftBabeltraceFunc func,
                             gpointer user_data, GError **error);
