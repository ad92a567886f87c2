/* request-set.h: the spans of all traces, each once, as a tree for each request and joined to the kernel's threads. */
#pragma once

#include "span-analysis.h"
#include "table.h"
#include "timeline.h"

#define WEFT_NO_SPAN G_MAXUINT32
#define WEFT_NO_HOST G_MAXUINT32

typedef struct {
    const WeftSpanRecord *record; /* the fullest that it has */
    const WeftStrings *strings;   /* of that */
    guint32 trace;                /* likewise */
    guint32 host;                 /* that ran it, or WEFT_NO_HOST if the experiment has no trace of that */
    WeftRange range;
    gint64 skew_ns; /* by which @range was moved, for want of a better clock */
    WeftThreadId thread;
    guint32 request;
    guint32 parent; /* or WEFT_NO_SPAN */
    guint32 n_descendants;
    guint32 flags; /* of WeftSpanFlag */
} WeftSpan;

/* All that has one trace id. A span whose parent is missing is one more root. */
typedef struct {
    WeftRange range; /* of its roots */
    guint32 first_span;
    guint32 n_spans;
    guint32 root; /* the one that names it */
} WeftRequest;

/* While a span is the open one of its thread that began last. */
typedef struct {
    WeftThreadId thread;
    WeftRange range;
    guint32 span;
} WeftTenure;

/* Immutable. */
typedef struct {
    const WeftExperiment *experiment;
    GArray *requests; /* of WeftRequest, in order of start */
    GArray *spans;    /* of WeftSpan; those of a request lie together, each just before its descendants */
    GArray *tenures;  /* of WeftTenure, by thread and time */
    GArray *kernels;  /* of WeftKernelResults */
} WeftRequestSet;

/* It lasts as long as @experiment. The first call does the work: not on the main thread. */
const WeftRequestSet *weft_request_set_of(WeftExperiment *experiment);

static inline const WeftRequest *
weft_request_set_get_request(const WeftRequestSet *self, guint32 index)
{
    return &g_array_index(self->requests, WeftRequest, index);
}

static inline const WeftSpan *
weft_request_set_get_span(const WeftRequestSet *self, guint32 index)
{
    return &g_array_index(self->spans, WeftSpan, index);
}

/* Not yet printable, as are the next. */
#define weft_span_get_text(self, member) weft_strings_get((self)->strings, (self)->record->member)

static inline const char *
weft_request_set_get_trace_id(const WeftRequestSet *self, guint32 request)
{
    return weft_span_get_text(weft_request_set_get_span(self, weft_request_set_get_request(self, request)->root),
                              trace_id_text);
}

const char *weft_request_set_get_host_name(const WeftRequestSet *self, const WeftSpan *span);

/* Each is absent where it is empty, and all are for WEFT_NO_SPAN. */
typedef struct {
    WeftTableCell name;
    WeftTableCell service;
    WeftTableCell host;
    WeftTableCell id;
    WeftTableCell trace_id;
} WeftSpanCells;

WeftSpanCells weft_request_set_name_span(const WeftRequestSet *self, guint32 index);

/* Printable: "“look-up” of inventory". */
char *weft_span_describe(const WeftSpan *self);

/* By its trace id, or a start of it that no other has. These fail with WEFT_ERROR_BAD_USAGE. */
gboolean weft_request_set_find(const WeftRequestSet *self, const char *text, guint32 *request, GError **error);
gboolean weft_request_set_find_span(const WeftRequestSet *self, guint32 request, const char *text, guint32 *span,
                                    GError **error);

/* Adds newly allocated sentences on why the spans from @first to before @end may mislead. */
void weft_request_set_add_warnings(const WeftRequestSet *self, guint32 first, guint32 end, GPtrArray *warnings);
