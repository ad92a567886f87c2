/* sample-analysis.h: samples with call chains, and what they add up to. */
#pragma once

#include "output-settings.h"

#define WEFT_SOURCE_KEY "source"

extern const WeftAnalysis weft_sample_analysis;
extern const WeftOutput weft_sampled_functions_output;

/* The names of the events that were sampled, the most often first. */
GStrv weft_samples_dup_events(const WeftExperiment *experiment);

typedef struct {
    const WeftOutput *output; /* whose settings may name threads and a function */
    WeftExperiment *experiment;
    const char *event;
    WeftRange range;
    gboolean is_by_thread;
    gboolean is_bottom_up;
} WeftSampleQuestion;

/* Fails if the settings of @output name a thread or a function that no sample has. */
gboolean weft_samples_check(const WeftOutput *output, WeftExperiment *experiment, GError **error);

/* A recording that is open in several forms counts once, and times are not added to counts. The second says so. */
WeftFlameGraph *weft_samples_add_up(const WeftSampleQuestion *question);
void weft_samples_add_warnings(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings);
