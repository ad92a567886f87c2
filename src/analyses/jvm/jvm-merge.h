/* jvm-merge.h: finds which logs one JVM wrote, and keeps each of their lines once. */
#pragma once

#include "jvm-marks.h"

typedef struct WeftJvmMerger WeftJvmMerger;

/* @written has the marks of @logs, an array of WeftJvmLog, and merged lists go to @out. All must outlive the merger. */
WeftJvmMerger *weft_jvm_merger_new(const GPtrArray *logs, const WeftResults *written, WeftResultsWriter *out);
void weft_jvm_merger_free(WeftJvmMerger *self);

/* Does some of the work, and may append to @jvms, of WeftJvmRecord with no lanes. FALSE once all are there. */
gboolean weft_jvm_merger_step(WeftJvmMerger *self, GArray *jvms);
