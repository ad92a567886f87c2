/* counter-analysis.h: the quantities that programs report of themselves. Each is an attribute that holds reals. */
#pragma once

#include "output.h"

#define WEFT_COUNTER_RECORDS 0

/* Texts are numbers in the results' strings. */
typedef struct {
    guint64 n_changes;
    WeftAttribute attribute;
    guint32 name;
    gint32 pid; /* negative if it has none */
    guint32 process_name;
} WeftCounterRecord;

extern const WeftAnalysis weft_counter_analysis;
extern const WeftOutput weft_counters_chart_output;
extern const WeftOutput weft_counters_table_output;
