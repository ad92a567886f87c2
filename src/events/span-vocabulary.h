/* span-vocabulary.h: the events in which readers tell of the spans of distributed requests.
 *
 * A program's own tracepoints may use the same names. */
#pragma once

/* trace_id, span_id, parent_span_id, name, and any of the rest. With a duration it needs no end. */
#define WEFT_SPAN_BEGIN "span:begin"
#define WEFT_SPAN_END "span:end" /* trace_id, span_id */

#define WEFT_SPAN_TRACE_ID "trace_id"
#define WEFT_SPAN_ID "span_id"
#define WEFT_SPAN_PARENT_ID "parent_span_id" /* "" for none */
#define WEFT_SPAN_NAME "name"
#define WEFT_SPAN_DURATION "duration_ns"
#define WEFT_SPAN_KIND "kind" /* one of weft_span_kinds */
#define WEFT_SPAN_SERVICE "service"
#define WEFT_SPAN_HOST "host_name"
#define WEFT_SPAN_PID "pid"
#define WEFT_SPAN_TID "thread_id" /* as the program numbers its threads, which need not be as the kernel does */
#define WEFT_SPAN_FAILED "failed"
#define WEFT_SPAN_FOLLOWS "follows" /* its parent does not wait for it */

/* The start as the file gives it, on the clock of the span's own host. The event's time may have been moved by that of
 * another, since one file has the spans of many. */
#define WEFT_SPAN_START "start_ns"

/* Arrays of "key=value". The key of a log is its time from the span's start. */
#define WEFT_SPAN_ATTRIBUTES "attributes"
#define WEFT_SPAN_LOGS "logs"
#define WEFT_SPAN_RESOURCE "resource"

/* As OpenTelemetry numbers them. */
typedef enum {
    WEFT_SPAN_UNSPECIFIED,
    WEFT_SPAN_INTERNAL,
    WEFT_SPAN_SERVER,
    WEFT_SPAN_CLIENT,
    WEFT_SPAN_PRODUCER,
    WEFT_SPAN_CONSUMER,
    WEFT_N_SPAN_KINDS,
} WeftSpanKind;

extern const char *const weft_span_kinds[WEFT_N_SPAN_KINDS];

/* Takes "server", "SERVER" and "SPAN_KIND_SERVER", and 2. */
WeftSpanKind weft_span_kind_parse(const char *text);
