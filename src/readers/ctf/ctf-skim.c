#include "ctf-skim.h"

#include "ctf-walk.h"

/* A processor's own prefetching stops at each page. */
#define PREFETCH_BYTES 1024

gboolean
weft_ctf_skip_steps(const WeftCtfPlan *plan, const guint8 *data, guint64 *bit, guint64 end_bit, guint32 *weight)
{
    guint64 at = *bit;
    guint64 total = plan->fixed_weight;

    for (const WeftCtfStep *step = plan->steps; step < plan->steps + plan->n_steps; step++) {
        guint64 start = weft_ctf_align(at, step->align);

        at = start + step->bits;
        if (G_UNLIKELY(at > end_bit))
            return FALSE;
        if (step->tail == NULL)
            continue;

        guint64 count = step->length.node != NULL
                            ? weft_ctf_node_read(step->length.node, data, start + step->length.offset)
                            : strnlen((const char *)data + at / 8, (end_bit - at) / 8) + 1;

        at += count * step->unit_bits;
        total += count;
        if (count > WEFT_CTF_MAX_EVENT_WEIGHT || total > WEFT_CTF_MAX_EVENT_WEIGHT || at > end_bit)
            return FALSE;
    }
    *bit = at;
    *weight = (guint32)total;
    return TRUE;
}

static gboolean
skip_ordinary_steps(const WeftCtfPlan *plan, const WeftCtfPacket *packet, guint64 *bit, guint32 *weight)
{
    return plan != NULL && plan->n_steps > 0 &&
           weft_ctf_skip_steps(plan, packet->data, bit, packet->content_bits, weight) &&
           *weight <= WEFT_CTF_MAX_ORDINARY_WEIGHT;
}

/* A field of a packed header, which one load gives. */
typedef struct {
    gsize offset;
    guint shift;
    guint64 mask;
} Slice;

typedef struct {
    Slice id;
    Slice time;
    gssize size;
} PackedForm;

static inline Slice
make_slice(guint64 offset, guint bits, gboolean is_big_endian)
{
    return (Slice){offset / 8, is_big_endian ? 64 - bits - offset % 8 : offset % 8, weft_ctf_mask(bits)};
}

/* One that is not usable never fits. */
static inline PackedForm
pack_form(const WeftCtfHeaderForm *form, gboolean is_big_endian)
{
    if (!form->is_usable)
        return (PackedForm){.size = G_MAXSSIZE};

    guint64 second = weft_ctf_align(form->first_bits, form->second_align);

    return (PackedForm){make_slice(form->id_offset + (form->is_id_second ? second : 0), form->id_bits, is_big_endian),
                        make_slice(second + form->time_offset, form->time_bits, is_big_endian),
                        (gssize)((second + form->second_bits) / 8)};
}

G_ALWAYS_INLINE static inline guint64
read_slice(Slice slice, const guint8 *header, gboolean is_big_endian)
{
    guint64 word = weft_ctf_load(header + slice.offset);

    return ((is_big_endian ? GUINT64_SWAP_LE_BE(word) : word) >> slice.shift) & slice.mask;
}

typedef struct {
    guint64 id;
    guint64 low_clock;
    guint64 clock_mask;
    const guint8 *body;
} Header;

G_ALWAYS_INLINE static inline Header
read_packed_header(const PackedForm *form, const guint8 *at, gboolean is_big_endian)
{
    return (Header){read_slice(form->id, at, is_big_endian), read_slice(form->time, at, is_big_endian), form->time.mask,
                    at + form->size};
}

typedef struct {
    const guint8 *end; /* NULL if it is not ordinary, or not whole bytes that need no padding */
    guint32 weight;
} Body;

static Body
measure_packed_body(const WeftCtfPlan *plan, const WeftCtfPacket *packet, const guint8 *start)
{
    guint64 bit = (guint64)(start - packet->data) * 8;
    guint32 weight;

    if (!skip_ordinary_steps(plan, packet, &bit, &weight) || plan->steps->align > 8 || bit % 8 != 0)
        return (Body){NULL};
    return (Body){packet->data + bit / 8, weight};
}

/* For what LTTng writes on most machines: no padding, and a clock that counts nanoseconds. Finding the next event is
 * a chain of two loads, and this keeps all else out of that chain. */
G_ALWAYS_INLINE static inline guint
skim_packed(const WeftCtfDecoder *decoder, const WeftCtfChannelDecoder *channel, WeftCtfPosition *position,
            WeftCtfEntry *entries, guint capacity, gboolean is_big_endian)
{
    const PackedForm short_form = pack_form(&channel->header.short_form, is_big_endian);
    const PackedForm long_form = pack_form(&channel->header.long_form, is_big_endian);
    const guint64 max_short_id = channel->header.max_short_id;
    const WeftCtfShape *shapes = decoder->shapes + channel->first_slot;
    const WeftCtfPacket *packet = position->packet;
    const guint8 *end = packet->data + packet->content_bits / 8;
    const guint8 *at = packet->data + (position->bit + 7) / 8;
    const gint64 offset_ns = channel->scale.offset_ns;
    const guint64 max_clock = (guint64)(position->latest_plausible_ns - offset_ns);
    guint64 clock = position->clock;
    WeftCtfEntry *entry = entries;

    /* From a sound start, time can only step back or overflow by a great advance. */
    if (position->latest_plausible_ns < offset_ns || clock > max_clock || offset_ns + (gint64)clock < position->last_ns)
        return 0;
    for (; entry < entries + capacity && end - at >= short_form.size; entry++) {
        Header header = read_packed_header(&short_form, at, is_big_endian);

        if (G_UNLIKELY(header.id > max_short_id)) {
            if (header.id - 1 != max_short_id || end - at < long_form.size)
                break;
            header = read_packed_header(&long_form, at, is_big_endian);
        }

        guint64 advance = (header.low_clock - clock) & header.clock_mask;

        if (G_UNLIKELY(header.id >= channel->n_direct_ids || header.low_clock == 0 || advance > max_clock - clock))
            break;

        WeftCtfShape shape = __atomic_load_n(&shapes[header.id], __ATOMIC_ACQUIRE);
        guint32 slot = channel->first_slot + (guint32)header.id;
        Body body;

        if (shape != 0 && WEFT_CTF_SHAPE_SIZE(shape) <= end - header.body)
            body = (Body){header.body + WEFT_CTF_SHAPE_SIZE(shape), WEFT_CTF_SHAPE_WEIGHT(shape)};
        else if ((body = measure_packed_body(g_atomic_pointer_get(&decoder->plans[slot]), packet, header.body)).end ==
                 NULL)
            break;
        at = body.end;
        __builtin_prefetch(at + PREFETCH_BYTES);
        clock += advance;
        *entry = (WeftCtfEntry){offset_ns + (gint64)clock, packet, header.body, slot, 0, body.weight & 0x1fffffff};
    }
    if (entry > entries)
        *position = (WeftCtfPosition){packet, (guint64)(at - packet->data) * 8, clock, entry[-1].time_ns,
                                      position->latest_plausible_ns};
    return (guint)(entry - entries);
}

/* Reads a header of @form at @bit, and moves past it. FALSE if it overruns. */
G_ALWAYS_INLINE static inline gboolean
read_header(const WeftCtfHeaderForm *form, gboolean is_big_endian, const WeftCtfPacket *packet, guint64 *bit,
            Header *header)
{
    guint64 first = *bit;
    guint64 second = weft_ctf_align(first + form->first_bits, form->second_align);

    *bit = second + form->second_bits;
    if (G_UNLIKELY(!form->is_usable || *bit > packet->content_bits))
        return FALSE;
    header->id = weft_ctf_read_bits(packet->data, (form->is_id_second ? second : first) + form->id_offset,
                                    form->id_bits, is_big_endian);
    header->low_clock = weft_ctf_read_bits(packet->data, second + form->time_offset, form->time_bits, is_big_endian);
    header->clock_mask = weft_ctf_mask(form->time_bits);
    return TRUE;
}

static guint
skim_padded(const WeftCtfDecoder *decoder, const WeftCtfChannelDecoder *channel, WeftCtfPosition *position,
            WeftCtfEntry *entries, guint capacity)
{
    const WeftCtfHeader forms = channel->header;
    WeftCtfPosition at = *position;
    guint count = 0;

    for (; count < capacity; count++) {
        guint64 body = weft_ctf_align(at.bit, forms.align);
        Header header;

        if (!read_header(&forms.short_form, forms.is_big_endian, at.packet, &body, &header))
            break;
        if (header.id > forms.max_short_id) {
            body = weft_ctf_align(at.bit, forms.align);
            if (header.id - 1 != forms.max_short_id ||
                !read_header(&forms.long_form, forms.is_big_endian, at.packet, &body, &header))
                break;
        }

        guint64 clock = at.clock + ((header.low_clock - at.clock) & header.clock_mask);
        gint64 time_ns = weft_ctf_time_scale_convert(&channel->scale, clock);
        guint64 slot = channel->first_slot + header.id;
        const WeftCtfPlan *plan =
            header.id < channel->n_direct_ids ? g_atomic_pointer_get(&decoder->plans[slot]) : NULL;
        guint64 next = body;
        guint32 weight;

        if (header.low_clock == 0 || time_ns < at.last_ns || time_ns > at.latest_plausible_ns ||
            !skip_ordinary_steps(plan, at.packet, &next, &weight))
            break;
        __builtin_prefetch(at.packet->data + next / 8 + PREFETCH_BYTES);
        entries[count] =
            weft_ctf_entry_make(time_ns, at.packet, weft_ctf_align(body, plan->steps->align), slot, weight);
        at = (WeftCtfPosition){at.packet, next, clock, time_ns, at.latest_plausible_ns};
    }
    *position = at;
    return count;
}

guint
weft_ctf_skim(const WeftCtfDecoder *decoder, const WeftCtfChannelDecoder *channel, WeftCtfPosition *position,
              WeftCtfEntry *entries, guint capacity)
{
    if (!channel->header.short_form.is_usable || channel->channel->clock == NULL)
        return 0;
    if (!channel->header.is_packed || channel->scale.ns_per_cycle != 1)
        return skim_padded(decoder, channel, position, entries, capacity);
    return channel->header.is_big_endian ? skim_packed(decoder, channel, position, entries, capacity, TRUE)
                                         : skim_packed(decoder, channel, position, entries, capacity, FALSE);
}
