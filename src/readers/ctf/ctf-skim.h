/* ctf-skim.h: passes quickly over events for as long as nothing is unusual about them. */
#pragma once

#include "ctf-packets.h"

/* An event that was found. */
typedef struct {
    gint64 time_ns;
    const WeftCtfPacket *packet;
    const guint8 *start; /* of its first step; or, with @shift more bits, where weft_ctf_walk_event() starts */
    guint32 slot;        /* of its plan */
    guint32 shift : 3;
    guint32 weight : 29; /* see WEFT_CHUNK_MAX_WEIGHT */
} WeftCtfEntry;

static inline WeftCtfEntry
weft_ctf_entry_make(gint64 time_ns, const WeftCtfPacket *packet, guint64 bit, guint64 slot, guint32 weight)
{
    return (WeftCtfEntry){time_ns, packet, packet->data + bit / 8, (guint32)slot, bit % 8, weight & 0x1fffffff};
}

/* How far a stream has been scanned. */
typedef struct {
    const WeftCtfPacket *packet; /* NULL between packets */
    guint64 bit;
    guint64 clock;
    gint64 last_ns;
    gint64 latest_plausible_ns;
} WeftCtfPosition;

/* Moves @bit past an event that has steps. FALSE if it overruns, or has too much in it for this to judge. */
gboolean weft_ctf_skip_steps(const WeftCtfPlan *plan, const guint8 *data, guint64 *bit, guint64 end_bit,
                             guint32 *weight);

/* Lists up to @capacity events from @position on, and moves past them. It stops before one whose header has no known
 * form, whose plan has no steps or is not yet made, whose time is odd, or which is heavy. Returns how many it took. */
guint weft_ctf_skim(const WeftCtfDecoder *decoder, const WeftCtfChannelDecoder *channel, WeftCtfPosition *position,
                    WeftCtfEntry *entries, guint capacity);
