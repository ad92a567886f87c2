/* xml-run.h: one run of a state provider or a pattern. One thread at a time. */
#pragma once

#include "results-writer.h"
#include "store.h"
#include "xml-file.h"

/* Of the results of every run. Each attribute holds data (datum.h), and is null from the first event on. */
extern const WeftSchema weft_xml_schema;

typedef enum {
    WEFT_XML_FITS,
    WEFT_XML_WRONG_TYPE, /* its events are there, but not its `traceType`; it may be run all the same */
    WEFT_XML_NO_EVENTS,  /* no handler or transition matches a recorded class */
} WeftXmlFit;

WeftXmlFit weft_xml_analysis_fit(const WeftXmlAnalysis *analysis, const WeftStore *store);

/* A trace of a run that merges several. @shift_ns is added to its times. */
typedef struct {
    const WeftStore *store;
    gint64 shift_ns;
} WeftXmlInput;

typedef struct WeftXmlRun WeftXmlRun;

/* @out is new, and uses weft_xml_schema. It and the file of @analysis must outlive the run. */
WeftXmlRun *weft_xml_run_new(const WeftXmlAnalysis *analysis, WeftResultsWriter *out);
void weft_xml_run_free(WeftXmlRun *self);

/* Events must come in time order, and each trace's without a gap. @trace numbers the traces of this run from 0;
 * @store may be a longer view of that trace at each call. */
void weft_xml_run_feed_rows(WeftXmlRun *self, guint trace, WeftXmlInput input, guint64 first_row, guint64 end_row);

/* Feeds all of @inputs, merged by time and then by index. Fails if it is cancelled or the run is refused. */
gboolean weft_xml_run_feed_merged(WeftXmlRun *self, const WeftXmlInput *inputs, guint n_inputs,
                                  GCancellable *cancellable, GError **error);

/* NULL, or why the run has stopped: "file:line:column: …", when it met a limit. It then ignores further events, and
 * may still be finished; the results end there, and say so (xml-report.h). */
const GError *weft_xml_run_get_failure(const WeftXmlRun *self);

/* Brings the records up to date, before a preview. */
void weft_xml_run_publish(WeftXmlRun *self);

/* Applies the futures that are left, closes every attribute and publishes. */
void weft_xml_run_finish(WeftXmlRun *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftXmlRun, weft_xml_run_free)
