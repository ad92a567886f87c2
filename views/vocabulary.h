/* vocabulary.h: every name that a filter may use in an experiment: in its events, its timelines and its tables. */
#pragma once

#include "filter-source.h"
#include "filter.h"
#include "output.h"

typedef struct WeftVocabulary WeftVocabulary;

/* @timelines were built from @experiment, and @tables are outputs whose analyses it has run. Not on the main thread. */
WeftVocabulary *weft_vocabulary_new(WeftExperiment *experiment, const GPtrArray *timelines, const GPtrArray *tables);
void weft_vocabulary_free(WeftVocabulary *self);

/* All of them at once, for completion. */
const WeftFilterSchema *weft_vocabulary_get_schema(const WeftVocabulary *self);

/* Fails, as weft_filter_check() does, unless the events or one timeline or table can take the whole of @filter. */
gboolean weft_vocabulary_check(const WeftVocabulary *self, const WeftFilter *filter, WeftFilterSpan *place,
                               GError **error);

/* As weft_filter_dup_doubt(), of the events and then of each timeline and table. */
char *weft_vocabulary_dup_doubt(const WeftVocabulary *self, const WeftFilter *filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftVocabulary, weft_vocabulary_free)
