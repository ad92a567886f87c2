/* segments-writer.h: collects segments, in any order of time. */
#pragma once

#include "datum.h"
#include "results-writer.h"

/* The number of the field called @name, which is added if it is new. Fields may be added at any time. */
guint weft_segments_writer_add_field(WeftSegmentsWriter *self, const char *name);

/* @name is a number in the results' strings. The range may be empty; times are clamped to WEFT_MAX_TIME_NS. */
void weft_segments_writer_add(WeftSegmentsWriter *self, WeftRange range, guint32 name);

/* Sets a field of the segment added last, before any flush. Fields that are not set are null. */
void weft_segments_writer_set(WeftSegmentsWriter *self, guint field, WeftDatum datum);

/* The rest is for the results writer. */

WeftSegmentsWriter *weft_segments_writer_new(WeftStringPool *strings);
void weft_segments_writer_free(WeftSegmentsWriter *self);

/* Writes the slices that have filled. */
gboolean weft_segments_writer_flush(WeftSegmentsWriter *self, WeftBlockWriter *out, GError **error);

/* Writes all that has not been flushed, and stays as it was. */
gboolean weft_segments_writer_write_tail(WeftSegmentsWriter *self, WeftBlockWriter *out, GError **error);
