/* call-arguments.h: a call's arguments stay in the event store, and its segment only says where. Copying them as text
 * would take more time and room than all the rest. */
#pragma once

#include "replay/replay.h"

#define WEFT_ARGUMENTS_FIELD "args"

WeftDatum weft_call_arguments_locate(const WeftReplay *replay, const WeftReplayEvent *entry);

/* For the results of weft_syscall_analysis. */
WeftSegmentSpeller *weft_call_arguments_new_speller(const WeftExperiment *experiment);
