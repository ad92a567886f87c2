/* jvm-lanes.h: lays out the marks of one JVM in the history, a block of them at a time. */
#pragma once

#include "jvm-schema.h"

typedef struct WeftJvmLanes WeftJvmLanes;

/* The lanes and the states of @jvm are filled in on the way. It, @marks and @history must outlive the result. */
WeftJvmLanes *weft_jvm_lanes_new(WeftJvmRecord *jvm, WeftRecordList marks, WeftHistoryWriter *history,
                                 WeftAttribute folder);
void weft_jvm_lanes_free(WeftJvmLanes *self);

/* FALSE once all is written. */
gboolean weft_jvm_lanes_step(WeftJvmLanes *self);
