/* event-schema.h: an experiment's events as a source for filters. Immutable. */
#pragma once

#include "experiment.h"
#include "filter-source.h"
#include "filter.h"

typedef struct WeftEventSchema WeftEventSchema;

/* Whether @filter asks who recorded an event. Events with no context for that need the kernel analysis to tell. */
gboolean weft_event_filter_wants_kernel(const WeftFilter *filter);

/* Whether a field of the payload that is called @name needs its prefix. */
gboolean weft_event_filter_reserves(const char *name);

/* It keeps a reference to @experiment. */
WeftEventSchema *weft_event_schema_new(WeftExperiment *experiment);
void weft_event_schema_free(WeftEventSchema *self);

WeftExperiment *weft_event_schema_get_experiment(const WeftEventSchema *self);

/* Of all traces together, for checking and completion. */
const WeftFilterSchema *weft_event_schema_get_whole(const WeftEventSchema *self);

/* Of one trace, to make the plan for its chunks. */
const WeftFilterSchema *weft_event_schema_get_trace(const WeftEventSchema *self, guint trace);

/* Shows one chunk after another as a batch. Use one a thread. */
typedef struct WeftEventBatch WeftEventBatch;

WeftEventBatch *weft_event_batch_new(const WeftEventSchema *schema);
void weft_event_batch_free(WeftEventBatch *self);

/* Borrowed until the next call. */
WeftFilterBatch *weft_event_batch_load(WeftEventBatch *self, guint trace, const WeftChunk *chunk);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEventSchema, weft_event_schema_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEventBatch, weft_event_batch_free)
