/* perfetto-packets.h: the packets of a Perfetto trace in the file's order, out of their compression and past damage. */
#pragma once

#include "input-file.h"
#include "place-tally.h"
#include "protobuf.h"

typedef struct WeftPerfettoPackets WeftPerfettoPackets;

/* Whether @head is the start of such a trace, or with @is_whole all of one. */
gboolean weft_perfetto_is_trace(WeftProto head, gboolean is_whole);

/* Both are borrowed. The place of @tally is kept at the packet, or at the compressed one around it. */
WeftPerfettoPackets *weft_perfetto_packets_new(const WeftInputFile *file, WeftPlaceTally *tally);
void weft_perfetto_packets_free(WeftPerfettoPackets *self);

/* @packet lasts until the next, and its own fields are whole. Sets @follows_damage if some before it were lost. */
gboolean weft_perfetto_packets_next(WeftPerfettoPackets *self, WeftProto *packet, gboolean *follows_damage);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPerfettoPackets, weft_perfetto_packets_free)
