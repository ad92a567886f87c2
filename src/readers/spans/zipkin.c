/* Zipkin's lists of spans, and lists of those. Version 2 says in members what version 1 said in annotations. */
#include "span-import.h"

static gint64
read_time(const WeftJson *owner, gint64 absent_ns)
{
    return weft_json_to_time(weft_json_find(owner, "timestamp"), WEFT_MICROSECOND_POWER, absent_ns);
}

static void
add_tag(WeftSpanImport *import, WeftTagOwner owner, const char *key, const WeftJson *value)
{
    if (value != NULL)
        weft_span_writer_add_tag(import->writer, owner, key, weft_span_import_spell(import, value));
}

/* One half of a call as version 1 marks it. */
typedef struct {
    const char *first;
    const char *last;
    WeftSpanKind kind;
} Half;

static const Half halves[] = {
    {"cs", "cr", WEFT_SPAN_CLIENT},
    {"sr", "ss", WEFT_SPAN_SERVER},
};

static const WeftJson *
find_annotation(const WeftJson *span, const char *value)
{
    WEFT_JSON_FOR_EACH (annotation, weft_json_find(span, "annotations")) {
        if (g_str_equal(weft_json_find_text(annotation, "value"), value))
            return annotation;
    }
    return NULL;
}

static const char *
write_span(WeftSpanImport *import, const WeftJson *span, const WeftSpanEntry *entry, const WeftJson *endpoint)
{
    const WeftJson *tags = weft_json_find(span, "tags");

    WEFT_JSON_FOR_EACH (tag, tags != NULL && tags->kind == WEFT_JSON_OBJECT ? tags : NULL)
        add_tag(import, WEFT_TAG_OF_SPAN, tag->key, tag);
    WEFT_JSON_FOR_EACH (tag, weft_json_find(span, "binaryAnnotations")) {
        add_tag(import, WEFT_TAG_OF_SPAN, weft_json_find_text(tag, "key"), weft_json_find(tag, "value"));
        endpoint = endpoint != NULL ? endpoint : weft_json_find(tag, "endpoint");
    }
    WEFT_JSON_FOR_EACH (annotation, weft_json_find(span, "annotations")) {
        weft_span_writer_add_log(import->writer, entry->start_ns, read_time(annotation, entry->start_ns),
                                 weft_json_find_text(annotation, "value"));
        endpoint = endpoint != NULL ? endpoint : weft_json_find(annotation, "endpoint");
    }
    add_tag(import, WEFT_TAG_OF_SPAN, "peer.service",
            weft_json_find(weft_json_find(span, "remoteEndpoint"), "serviceName"));
    WEFT_JSON_FOR_EACH (member, endpoint != NULL && endpoint->kind == WEFT_JSON_OBJECT ? endpoint : NULL)
        add_tag(import, WEFT_TAG_OF_ORIGIN, g_str_equal(member->key, "serviceName") ? WEFT_SERVICE_KEY : member->key,
                member);
    return weft_span_writer_add_span(import->writer, entry);
}

/* A span of version 1 may hold both halves. FALSE if it has neither. */
static gboolean
write_halves(WeftSpanImport *import, const WeftJson *span, WeftSpanEntry entry, const char **cause)
{
    gboolean has_half = FALSE;

    for (const Half *half = halves; half < halves + G_N_ELEMENTS(halves); half++) {
        const WeftJson *first = find_annotation(span, half->first);
        gint64 start_ns = read_time(first, -1);
        gint64 end_ns = read_time(find_annotation(span, half->last), -1);

        if (start_ns < 0)
            continue;
        entry.kind = half->kind;
        entry.start_ns = start_ns;
        entry.duration_ns = end_ns >= 0 ? end_ns - start_ns : has_half ? 0 : entry.duration_ns;
        has_half = TRUE;

        const char *fault = write_span(import, span, &entry, weft_json_find(first, "endpoint"));

        *cause = fault != NULL ? fault : *cause;
    }
    return has_half;
}

static const char *
read_span(WeftSpanImport *import, const WeftJson *span)
{
    const WeftJson *endpoint = weft_json_find(span, "localEndpoint");
    const char *cause = NULL;
    WeftSpanEntry entry = {
        weft_json_find_text(span, "traceId"),
        weft_json_find_text(span, "id"),
        weft_json_find_text(span, "parentId"),
        weft_json_find_text(span, "name"),
        NULL,
        read_time(span, read_time(weft_json_get_first(weft_json_find(span, "annotations")), -1)),
        weft_json_to_time(weft_json_find(span, "duration"), WEFT_MICROSECOND_POWER, 0),
        weft_span_kind_parse(weft_json_find_text(span, "kind")),
    };

    if (entry.kind == WEFT_SPAN_UNSPECIFIED && g_str_equal(weft_json_find_text(span, "shared"), "true"))
        entry.kind = WEFT_SPAN_SERVER;
    if (endpoint == NULL && entry.kind == WEFT_SPAN_UNSPECIFIED && write_halves(import, span, entry, &cause))
        return cause;
    return write_span(import, span, &entry, endpoint);
}

const WeftSpanDialect weft_zipkin_dialect = {
    "zipkin-json",
    (const char *const[]){NULL},
    .span_key = "traceId",
    .read_span = read_span,
};
