/* clock-outputs.h: the packets and hypercalls from which hosts' clocks are set, and what shows the outcome. */
#pragma once

#include "output.h"
#include "shared-events.h"

/* It finds messages; see messages.h. */
extern const WeftAnalysis weft_clock_analysis;

/* Whether @store has packets, hypercalls or entries to guests. */
gboolean weft_clock_analysis_has_clues(const WeftStore *store);

#define WEFT_CLOCK_NEEDS                                                                                               \
    .missing = N_("It needs the TCP headers of packets between hosts, which only LTTng records, from each host."),     \
    .events = {.kernel = WEFT_PACKET_EVENTS}

extern const WeftOutput weft_clock_sync_output;
extern const WeftOutput weft_clock_hulls_output;
