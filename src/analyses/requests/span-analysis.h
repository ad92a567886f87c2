/* span-analysis.h: the spans that one trace tells of, whether it is a file of spans or a program's own tracepoints. */
#pragma once

#include "analysis.h"
#include "record-list.h"
#include "span-vocabulary.h"

/* An id that is no hexadecimal number is hashed. Zero is none. */
typedef struct {
    guint64 high;
    guint64 low;
} WeftTraceId;

WeftTraceId weft_trace_id_parse(const char *text);
guint64 weft_span_id_parse(const char *text);

static inline gboolean
weft_trace_id_equal(WeftTraceId a, WeftTraceId b)
{
    return a.high == b.high && a.low == b.low;
}

typedef enum {
    WEFT_SPAN_IS_MARKED = 1 << 0, /* by tracepoints, whose times and threads are the kernel's */
    WEFT_SPAN_IS_UNENDED = 1 << 1,
    WEFT_SPAN_CHANGES_THREAD = 1 << 2,
    WEFT_SPAN_HAS_FAILED = 1 << 3,
    WEFT_SPAN_IS_FOLLOWER = 1 << 4,
} WeftSpanFlag;

#define WEFT_SPAN_NO_NUMBER (-1)

/* Texts are numbers in the results' strings. */
typedef struct {
    WeftTraceId trace_id;
    guint64 id;
    guint64 parent_id;
    WeftRange range;
    gint64 own_start_ns; /* unless it is marked; see WEFT_SPAN_START */
    guint64 event;       /* that begins it */
    guint32 trace_id_text;
    guint32 id_text;
    guint32 name;
    guint32 service;
    guint32 host;
    gint32 pid; /* these three may be WEFT_SPAN_NO_NUMBER */
    gint32 tid;
    gint16 cpu;
    guint8 kind;
    guint8 flags;
} WeftSpanRecord;

#define WEFT_SPAN_RECORDS 0

extern const WeftAnalysis weft_span_analysis;
