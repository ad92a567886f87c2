/* ctf-decoder.h: a schema made ready for decoding: its clocks, and its plans as they are needed. Threads share it. */
#pragma once

#include "ctf-plan.h"
#include "range.h"

#define WEFT_CTF_NO_SLOT G_MAXUINT

/* An event with more weight is never scanned quickly, and ends its batch. So a chunk overshoots its weight by little.
 */
#define WEFT_CTF_MAX_ORDINARY_WEIGHT 8192

typedef struct {
    guint64 frequency_hz;
    gint64 offset_ns;
    gboolean is_offset_dropped;
    guint64 ns_per_cycle;
    guint64 n_quick_cycles; /* below this, a time is one multiplication */
} WeftCtfTimeScale;

typedef struct {
    const WeftCtfChannel *channel;
    guint index;
    const WeftCtfPlan *headers;
    WeftCtfHeader header;
    WeftCtfTimeScale scale;
    guint first_slot;
    guint64 n_direct_ids; /* an id below this is its own distance from @first_slot */
} WeftCtfChannelDecoder;

/* All that a scanner needs of a plan whose events are the same whole number of bytes, in one word that is read and
 * written atomically. It is 0 for other plans. */
typedef guint32 WeftCtfShape;

#define WEFT_CTF_SHAPE(size, weight) ((WeftCtfShape)(size) | ((WeftCtfShape)(weight) + 1) << 16)
#define WEFT_CTF_SHAPE_SIZE(shape) ((shape)&G_MAXUINT16)
#define WEFT_CTF_SHAPE_WEIGHT(shape) (((shape) >> 16) - 1)

typedef struct {
    const WeftCtfSchema *schema;
    const WeftCtfPlan *packet_header;
    WeftCtfChannelDecoder *channels; /* as in the schema */
    const WeftCtfPlan **plans;       /* a slot for each class of event; NULL until one is met */
    WeftCtfShape *shapes;            /* of those */
    guint n_slots;
    GMutex lock;
    WeftArena *arena;
} WeftCtfDecoder;

/* @schema must outlive the decoder. */
WeftCtfDecoder *weft_ctf_decoder_new(const WeftCtfSchema *schema);
void weft_ctf_decoder_free(WeftCtfDecoder *self);

/* The slot of the events of @channel that have @id, with its plan in it; or WEFT_CTF_NO_SLOT. */
guint weft_ctf_decoder_find_slot(WeftCtfDecoder *self, const WeftCtfChannelDecoder *channel, guint64 id);

/* Beyond WEFT_MAX_TIME_NS by one if it does not fit. */
gint64 weft_ctf_time_scale_convert_slowly(const WeftCtfTimeScale *self, guint64 cycles);

static inline gint64
weft_ctf_time_scale_convert(const WeftCtfTimeScale *self, guint64 cycles)
{
    if (G_LIKELY(cycles < self->n_quick_cycles))
        return self->offset_ns + (gint64)(cycles * self->ns_per_cycle);
    return weft_ctf_time_scale_convert_slowly(self, cycles);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCtfDecoder, weft_ctf_decoder_free)
