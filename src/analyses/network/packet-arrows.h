/* packet-arrows.h: the packets between hosts, as arrows from the thread that sent each to the thread that it woke. */
#pragma once

#include "kernel/kernel-timeline.h"
#include "packets.h"

/* As a WeftTimelineClass adds arrows. Where no thread is at an end, the heading of its host is. */
void weft_packet_arrows_add(const WeftPackets *packets, const WeftKernelTimeline *timeline, const WeftPixelGrid *grid,
                            WeftThreadId thread, guint limit, GArray *arrows);
