/* jvm-merge.h: finds which logs one JVM wrote, and keeps each of their lines once. */
#pragma once

#include "jvm-marks.h"

/* Appends to @jvms, of WeftJvmRecord with no lanes, and to @marks. Reorders @logs, of WeftJvmLog, and may move their
 * times. */
void weft_jvm_merge_logs(GArray *logs, GArray *jvms, GArray *marks);
