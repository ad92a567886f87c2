/* sample-schema.h: what the analysis of samples writes. Each sample is a segment of no length, named for its event.
 * Texts are numbers in the results' strings. */
#pragma once

#include "experiment.h"

typedef enum {
    WEFT_SAMPLING_PATH,
    WEFT_SAMPLING_THREAD,
    WEFT_SAMPLING_WEIGHT,
} WeftSamplingField;

typedef enum {
    WEFT_SAMPLE_RECORDS_PATHS, /* callers first; the first is the empty path */
    WEFT_SAMPLE_RECORDS_THREADS,
    WEFT_SAMPLE_RECORDS_EVENTS,
} WeftSampleRecords;

typedef struct {
    guint32 caller;
    guint32 name;
    guint32 library;
} WeftSamplePath;

typedef struct {
    gint32 pid; /* both may be negative */
    gint32 tid;
    guint32 name;
} WeftSampleThread;

typedef struct {
    guint64 count;
    guint32 name;
    guint32 is_time; /* its weights are nanoseconds */
} WeftSampleEvent;

/* Borrowed from one trace's results. */
typedef struct {
    const WeftStrings *strings;
    const WeftSegments *samples;
    const WeftSamplePath *paths;
    guint n_paths;
    const WeftSampleThread *threads;
    guint n_threads;
    const WeftSampleEvent *events;
    guint n_events;
} WeftSampleResults;

/* Zeroed where the trace has no samples. */
WeftSampleResults weft_sample_results_of(const WeftExperiment *experiment, guint trace);

/* NULL if @trace has no samples of @event, or they are a copy of an earlier trace's, or in another unit. */
const WeftSampleEvent *weft_samples_find_counted(const WeftExperiment *experiment, guint trace, const char *event);
