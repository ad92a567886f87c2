/* results-writer.h: where an analysis puts what it finds. Memory stays bounded: slices go to the file as they fill. */
#pragma once

#include "block-writer.h"
#include "results.h"

typedef struct WeftHistoryWriter WeftHistoryWriter;
typedef struct WeftLinksWriter WeftLinksWriter;
typedef struct WeftResultsWriter WeftResultsWriter;
typedef struct WeftSegmentsWriter WeftSegmentsWriter;

/* @out and @schema must outlive the writer. */
WeftResultsWriter *weft_results_writer_new(WeftBlockWriter *out, const WeftSchema *schema);
void weft_results_writer_free(WeftResultsWriter *self);

WeftHistoryWriter *weft_results_writer_get_history(WeftResultsWriter *self);
WeftLinksWriter *weft_results_writer_get_links(WeftResultsWriter *self);
WeftSegmentsWriter *weft_results_writer_get_segments(WeftResultsWriter *self);
WeftStringPool *weft_results_writer_get_strings(WeftResultsWriter *self);

/* Replaces the records called @id with a copy of @data. */
void weft_results_writer_set_records(WeftResultsWriter *self, guint id, const guint8 *data, gsize size);

/* The same without a copy: @records is held, and read by each preview and at the finish. */
void weft_results_writer_set_array(WeftResultsWriter *self, guint id, GArray *records);

/* Writes out the slices that have filled. Call it after each chunk of events. */
gboolean weft_results_writer_flush(WeftResultsWriter *self, GError **error);

/* The results so far, with open intervals cut at @now_ns. It costs a step an attribute. */
WeftResults *weft_results_writer_preview(WeftResultsWriter *self, gint64 now_ns, GError **error);

/* Writes everything else and seals the file. Every attribute has been closed. */
WeftResults *weft_results_writer_finish(WeftResultsWriter *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftResultsWriter, weft_results_writer_free)
