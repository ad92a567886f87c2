/* clock-outputs.h: the packets and hypercalls from which hosts' clocks are set, and what shows the outcome. */
#pragma once

#include "output.h"

/* It finds messages; see messages.h. */
extern const WeftAnalysis weft_clock_analysis;

/* Whether @store has packets, hypercalls or entries to guests. */
gboolean weft_clock_analysis_has_clues(const WeftStore *store);

#define WEFT_CLOCK_CLUES_MISSING                                                                                       \
    N_("It needs the TCP headers of packets between hosts. Record them on each host with: "                            \
       "lttng enable-event --kernel net_dev_queue,net_if_receive_skb")

extern const WeftOutput weft_clock_sync_output;
extern const WeftOutput weft_clock_hulls_output;
