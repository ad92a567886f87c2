/* OpenTelemetry's own form; also as Tempo and Jaeger's third API answer, and with protobuf's names for the members. */
#include "span-import.h"

/* The key of the one resource that a batch has. */
#define RESOURCE ""

#define STATUS_ERROR 2

static const WeftJson *
find_either(const WeftJson *self, const char *key, const char *protobuf_key)
{
    const WeftJson *member = weft_json_find(self, key);

    return member != NULL ? member : weft_json_find(self, protobuf_key);
}

/* A value is an object with one member, which is named for its type. */
static void
append_value(GString *out, const WeftJson *value)
{
    const WeftJson *content = weft_json_get_first(value);
    const WeftJson *elements = weft_json_find(content, "values");

    if (elements == NULL) {
        g_string_append(out, weft_json_get_text(content != NULL ? content : value));
        return;
    }
    g_string_append_c(out, '[');
    WEFT_JSON_FOR_EACH (element, elements) {
        const WeftJson *key = weft_json_find(element, "key");

        if (key != NULL)
            g_string_append_printf(out, "%s: ", key->text);
        append_value(out, key != NULL ? weft_json_find(element, "value") : element);
        g_string_append(out, element->next != NULL ? ", " : "");
    }
    g_string_append_c(out, ']');
}

static void
read_attributes(WeftSpanImport *import, WeftTagOwner owner, const WeftJson *holder)
{
    WEFT_JSON_FOR_EACH (attribute, weft_json_find(holder, "attributes")) {
        append_value(g_string_truncate(import->scratch, 0), weft_json_find(attribute, "value"));
        weft_span_writer_add_tag(import->writer, owner, weft_json_find_text(attribute, "key"), import->scratch->str);
    }
}

static void
read_resource(WeftSpanImport *import, const WeftJson *resource)
{
    read_attributes(import, WEFT_TAG_OF_ORIGIN, resource);
    weft_span_writer_add_origin(import->writer, RESOURCE);
}

static void
read_event(WeftSpanImport *import, const WeftJson *event, gint64 start_ns)
{
    GString *text = g_string_assign(import->scratch, weft_json_find_text(event, "name"));

    WEFT_JSON_FOR_EACH (attribute, weft_json_find(event, "attributes")) {
        g_string_append_printf(text, ", %s: ", weft_json_find_text(attribute, "key"));
        append_value(text, weft_json_find(attribute, "value"));
    }
    weft_span_writer_add_log(import->writer, start_ns,
                             weft_json_to_time(find_either(event, "timeUnixNano", "time_unix_nano"), 0, start_ns),
                             text->str);
}

static const char *
read_span(WeftSpanImport *import, const WeftJson *span)
{
    const WeftJson *status = weft_json_find(span, "status");
    const char *code = weft_json_find_text(status, "code");
    gint64 start_ns = weft_json_to_time(find_either(span, "startTimeUnixNano", "start_time_unix_nano"), 0, -1);
    gint64 end_ns = weft_json_to_time(find_either(span, "endTimeUnixNano", "end_time_unix_nano"), 0, 0);
    WeftSpanEntry entry = {
        weft_json_get_text(find_either(span, "traceId", "trace_id")),
        weft_json_get_text(find_either(span, "spanId", "span_id")),
        weft_json_get_text(find_either(span, "parentSpanId", "parent_span_id")),
        weft_json_find_text(span, "name"),
        RESOURCE,
        start_ns,
        end_ns == 0 ? 0 : MAX(end_ns, -1) - MAX(start_ns, 0), /* protobuf has 0 for one that has not ended */
        weft_span_kind_parse(weft_json_find_text(span, "kind")),
        weft_json_to_time(weft_json_find(status, "code"), 0, 0) == STATUS_ERROR ||
            g_str_equal(code, "STATUS_CODE_ERROR"),
    };

    read_attributes(import, WEFT_TAG_OF_SPAN, span);
    if (*weft_json_find_text(status, "message") != '\0')
        weft_span_writer_add_tag(import->writer, WEFT_TAG_OF_SPAN, "otel.status_description",
                                 weft_json_find_text(status, "message"));
    WEFT_JSON_FOR_EACH (event, weft_json_find(span, "events"))
        read_event(import, event, start_ns);
    return weft_span_writer_add_span(import->writer, &entry);
}

const WeftSpanDialect weft_otlp_dialect = {
    "otlp-json",
    (const char *const[]){"resourceSpans", "scopeSpans", "instrumentationLibrarySpans", "resource_spans", "scope_spans",
                          "batches", "trace", "result", NULL},
    "resource",
    read_resource,
    .read_span = read_span,
};
