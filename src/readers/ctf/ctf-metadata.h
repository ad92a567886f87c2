/* ctf-metadata.h: turns a metadata file into a schema: TSDL or JSON, plain or in packets. */
#pragma once

#include "ctf-schema.h"

/* Errors name @path, and the line and column of the text or the byte of a packet. */
WeftCtfSchema *weft_ctf_metadata_load(const char *path, GError **error);

/* Enough to tell which trace, host and clock it is. LTTng says that before its events, which are then left out. */
WeftCtfSchema *weft_ctf_metadata_load_head(const char *path, GError **error);
WeftCtfSchema *weft_ctf_metadata_parse(const guint8 *bytes, gsize size, const char *path, GError **error);

/* Whether a file that starts with @bytes was meant as metadata, however damaged it is. */
gboolean weft_ctf_metadata_is_likely(const guint8 *bytes, gsize size);

/* The two languages. @text has a NUL after its @length bytes. On failure @place is an offset in it. */
WeftCtfSchema *weft_tsdl_parse(const char *text, gsize length, gsize *place, GError **error);
WeftCtfSchema *weft_ctf2_parse(const char *text, gsize length, gsize *place, GError **error);
