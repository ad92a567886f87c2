/* xml-report.h: says what a run did, and why a view of it is empty. */
#pragma once

#include "xml-run.h"

/* Adds to @diagnostics what the run that wrote @results met: an error if it was refused; warnings for faults, for
 * events and fields that @inputs lack, for reads, changes and conditions that never came to anything and for scenarios
 * that pile up; notes on how often each handler, transition and test fired. With NULL @results, only what the classes
 * alone tell. */
void weft_xml_report(const WeftXmlAnalysis *analysis, const WeftResults *results, const WeftXmlInput *inputs,
                     guint n_inputs, GPtrArray *diagnostics);

/* Only the refusal and the faults, which need no trace and concern whoever looks at the results. */
void weft_xml_report_trouble(const WeftXmlAnalysis *analysis, const WeftResults *results, GPtrArray *diagnostics);

typedef struct {
    gboolean is_known; /* FALSE if nothing had set the attribute by then */
    guint trace;       /* an index in the inputs */
    guint64 row;       /* of the event in that store; for a future value, of the one that queued it */
    gint64 time_ns;    /* of that event, shifted */
    WeftXmlPlace place;
} WeftXmlCause;

/* "Why?": replays @inputs, which are those of the run, to find what gave @attribute its value at @time_ns. */
gboolean weft_xml_find_cause(const WeftXmlAnalysis *analysis, const WeftXmlInput *inputs, guint n_inputs,
                             WeftAttribute attribute, gint64 time_ns, WeftXmlCause *cause, GCancellable *cancellable,
                             GError **error);
