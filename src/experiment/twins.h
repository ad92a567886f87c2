/* twins.h: kernel traces that different tracers recorded on one host.
 *
 * ftrace and perf name no boot, and often no host or clock, so this is known only once they have been read. */
#pragma once

#include "intake.h"

/* Whether joining could change any of @inputs (of WeftInput). If so, their hosts are not final until all are read. */
gboolean weft_inputs_may_have_twins(const GPtrArray *inputs);

/* Gives a trace the host of one that has the same context switches, or the same host name and a clock that puts it
 * near. The switches also tell which clock it is on. */
void weft_inputs_join_twins(const GPtrArray *inputs);
