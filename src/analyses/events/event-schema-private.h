/* event-schema-private.h: what an event schema shares with its batches, and with SQL's table of events. */
#pragma once

#include "arena.h"
#include "event-schema.h"
#include "recorder.h"

/* The common columns. The first are the WeftRecorderFacts. */
enum {
    WEFT_EVENT_COLUMN_TIME = WEFT_N_RECORDER_FACTS,
    WEFT_EVENT_COLUMN_CPU,
};

typedef struct {
    WeftFilterSchema schema; /* with a shape for each class */
    WeftRecorderSource recorder;
    guint8 *facts_in_context; /* by class, a bit for each fact that its events tell themselves */
} WeftTraceSchema;

struct WeftEventSchema {
    WeftExperiment *experiment;
    WeftArena *arena;
    GArray *kernels;  /* of WeftKernelResults */
    GPtrArray *names; /* of WeftRecorderNames, in the same order */
    WeftTraceSchema *traces;
    WeftFilterSchema whole;
};

/* The context in which events of @class tell @fact themselves, or NULL. */
const WeftField *weft_event_class_find_recorder(const WeftEventClass *class, WeftRecorderFact fact);
