/* span-writer.h: takes spans as any format gives them, and writes the events of span-vocabulary.h. */
#pragma once

#include "event-sink.h"
#include "span-vocabulary.h"

/* Text is borrowed, and "" where there is none. */
typedef struct {
    const char *trace_id;
    const char *id;
    const char *parent_id;
    const char *name;
    const char *origin; /* the key of its process, where that is described apart from it; else NULL */
    gint64 start_ns;
    gint64 duration_ns;
    WeftSpanKind kind;
    gboolean has_failed;
    gboolean follows;
} WeftSpanEntry;

typedef enum {
    WEFT_TAG_OF_SPAN,
    WEFT_TAG_OF_LOG,
    WEFT_TAG_OF_ORIGIN, /* the process that the span is of */
    WEFT_N_TAG_OWNERS,
} WeftTagOwner;

/* The tag of an origin that names its service. */
#define WEFT_SERVICE_KEY "service.name"

typedef struct WeftSpanWriter WeftSpanWriter;

/* @path is borrowed, for warnings. */
WeftSpanWriter *weft_span_writer_new(WeftEventSink *sink, const char *path);
void weft_span_writer_free(WeftSpanWriter *self);

/* Tags gather until the next span, or origin, takes them. */
void weft_span_writer_add_tag(WeftSpanWriter *self, WeftTagOwner owner, const char *key, const char *value);
void weft_span_writer_add_log(WeftSpanWriter *self, gint64 span_start_ns, gint64 time_ns, const char *text);

void weft_span_writer_add_origin(WeftSpanWriter *self, const char *key);

/* A span whose origin is yet to come waits for it. Returns why it is left out, translated; or NULL. */
const char *weft_span_writer_add_span(WeftSpanWriter *self, const WeftSpanEntry *entry);

/* Writes the spans that wait, and forgets the origins. */
void weft_span_writer_end_batch(WeftSpanWriter *self);

/* Whether the spans so far have dates. */
gboolean weft_span_writer_has_dates(const WeftSpanWriter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSpanWriter, weft_span_writer_free)
