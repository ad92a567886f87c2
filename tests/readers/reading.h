/* reading.h: writes small traces, and reads traces in this process. */
#pragma once

#include "scratch.h"
#include "source.h"
#include "store.h"
#include "testing.h"

/* Creates the folders on the way. */
void weft_write_file(const char *folder, const char *name, gconstpointer bytes, gsize size);
void weft_write_text(const char *folder, const char *name, const char *text);

/* @hex is pairs of digits, and text in single quotes; spaces between them do not count. */
GByteArray *weft_parse_hex(const char *hex);

/* A folder with this metadata and one stream file, "stream". */
WeftScratch *weft_make_trace(const char *metadata, const char *hex);

/* CTF 2 metadata from @text, in which ' stands for " and | for the record separator. */
char *weft_dup_json(const char *text);

GPtrArray *weft_find_sources(const char *path);
WeftStore *weft_read_source(const WeftSource *source, WeftReadOptions options, GError **error);

/* The one trace under @path, which must be readable. */
WeftStore *weft_read_trace(const char *path);

/* A line for each event, "TIME[@CPU] NAME FIELDS", then one for each warning, without folders, after "! ". */
char *weft_dup_store_text(const WeftStore *store);

/* The same for the one trace under @path, or its error without folders. */
char *weft_dup_trace_text(const char *path);

void weft_assert_trace_text(const char *path, const char *expected);
void weft_assert_decodes(const char *metadata, const char *hex, const char *expected);

/* Reading it fails with a message that ends in @cause. */
void weft_assert_refused(const char *metadata, const char *cause);

/* Of WeftLoss: all but the late starts of streams, which only Weft's own reader sees. */
GArray *weft_dup_counted_losses(const WeftStore *store);

/* The same events, to their labels and bases, and the same counted losses. */
void weft_assert_same_events(const WeftStore *a, const WeftStore *b);

/* What the tracer reported. */
WeftLoss weft_sum_losses(const WeftStore *store);
