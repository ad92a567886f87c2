/* live-address.h: what stands in place of a path for a live session.
 *
 * net://HOST[:PORT]/host/TARGET/SESSION is the session itself. With #VISIT after it, it is what arrived in one visit,
 * as the cache has it; and with /TRACE after that, one of its traces. */
#pragma once

#include <glib.h>

#define WEFT_VISIT_LENGTH 12

typedef struct {
    char *relay; /* net://HOST[:PORT] */
    char *url;   /* of the session */
    char *visit; /* these two are NULL if they are left out */
    char *trace;
} WeftLiveAddress;

gboolean weft_path_is_live(const char *path);

/* As g_canonicalize_filename(), but an address stays as it is. */
char *weft_path_dup_absolute(const char *path, const char *folder);

/* @self is to be cleared even if this fails. */
gboolean weft_live_address_parse(WeftLiveAddress *self, const char *text, GError **error);
void weft_live_address_clear(WeftLiveAddress *self);
