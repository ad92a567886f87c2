/* live-reader.h: receives an LTTng live session as stores that grow, one a trace. Only the import child calls it. */
#pragma once

#include "block-writer.h"

/* Traces are numbered from 0 as they begin, which may be at any time. */
typedef struct {
    /* Lends an empty file for the next trace, until that is over. NULL ends the reading. */
    WeftBlockWriter *(*begin_trace)(gpointer user_data);
    void (*on_growth)(guint trace, gboolean is_over, gpointer user_data);

    /* Some times a second, from the moment that the session is attached and for as long as the relay daemon answers.
     * FALSE ends the reading, once what is waiting has been taken. */
    gboolean (*on_pulse)(gpointer user_data);
} WeftLiveListener;

/* @relay is net://HOST[:PORT], and @url is that of one of its sessions. Returns when the session is destroyed. On
 * failure too, every trace has first been flushed and is over. */
gboolean weft_live_read(const char *relay, const char *url, const WeftLiveListener *listener, gpointer user_data,
                        GError **error);
