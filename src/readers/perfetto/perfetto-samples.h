/* perfetto-samples.h: the call stacks that Perfetto's profiler samples. */
#pragma once

#include "perfetto-import.h"

/* Takes a PerfSample. */
void weft_perfetto_write_sample(WeftPerfettoImport *import, WeftProto message);
