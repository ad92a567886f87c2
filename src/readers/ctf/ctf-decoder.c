#include "ctf-decoder.h"

#include "units.h"

/* Rounded down. */
static __int128
cycles_to_ns(__int128 cycles, guint64 frequency_hz)
{
    __int128 scaled = cycles * WEFT_NS_PER_S;

    return (scaled < 0 ? scaled - (frequency_hz - 1) : scaled) / frequency_hz;
}

gint64
weft_ctf_time_scale_convert_slowly(const WeftCtfTimeScale *self, guint64 cycles)
{
    unsigned __int128 since_ns = (unsigned __int128)cycles * WEFT_NS_PER_S / self->frequency_hz;

    return (gint64)MIN(self->offset_ns + (__int128)since_ns, WEFT_MAX_TIME_NS + 1);
}

/* The offset is rounded by itself, as Babeltrace does, so that the two give the same times. */
static WeftCtfTimeScale
make_scale(const WeftCtfClock *clock)
{
    WeftCtfTimeScale scale = {clock != NULL ? clock->frequency_hz : WEFT_NS_PER_S};

    if (clock != NULL) {
        __int128 offset_ns =
            (__int128)clock->offset_s * WEFT_NS_PER_S + cycles_to_ns(clock->offset_cycles, clock->frequency_hz);

        scale.is_offset_dropped = ABS(offset_ns) > WEFT_MAX_TIME_NS || clock->is_offset_too_large;
        scale.offset_ns = scale.is_offset_dropped ? 0 : (gint64)offset_ns;
    }
    if ((guint64)WEFT_NS_PER_S % scale.frequency_hz == 0) {
        scale.ns_per_cycle = (guint64)WEFT_NS_PER_S / scale.frequency_hz;
        scale.n_quick_cycles = (guint64)(WEFT_MAX_TIME_NS - scale.offset_ns) / scale.ns_per_cycle;
    }
    return scale;
}

/* Ids are nearly always small, and then they index a table. */
static guint64
count_direct_ids(const WeftCtfChannel *channel)
{
    guint64 last_id = channel->n_events > 0 ? channel->events[channel->n_events - 1].id : 0;

    return MIN(last_id, 256 + 16 * (guint64)channel->n_events) + 1;
}

WeftCtfDecoder *
weft_ctf_decoder_new(const WeftCtfSchema *schema)
{
    WeftCtfDecoder *self = g_new0(WeftCtfDecoder, 1);

    self->schema = schema;
    self->arena = weft_arena_new();
    self->packet_header = weft_ctf_plan_new(self->arena, schema, NULL, NULL);
    self->channels = g_new0(WeftCtfChannelDecoder, schema->channels->len);
    for (guint i = 0; i < schema->channels->len; i++) {
        const WeftCtfChannel *channel = &g_array_index(schema->channels, WeftCtfChannel, i);
        const WeftCtfPlan *headers = weft_ctf_plan_new(self->arena, schema, channel, NULL);

        self->channels[i] = (WeftCtfChannelDecoder){
            .channel = channel,
            .index = i,
            .headers = headers,
            .header = weft_ctf_plan_describe_header(headers),
            .scale = make_scale(channel->clock),
            .first_slot = self->n_slots,
            .n_direct_ids = count_direct_ids(channel),
        };
        self->n_slots += (guint)self->channels[i].n_direct_ids + channel->n_events;
    }
    self->plans = g_new0(const WeftCtfPlan *, self->n_slots);
    self->shapes = g_new0(WeftCtfShape, self->n_slots);
    g_mutex_init(&self->lock);
    return self;
}

void
weft_ctf_decoder_free(WeftCtfDecoder *self)
{
    g_mutex_clear(&self->lock);
    g_free(self->plans);
    g_free(self->shapes);
    g_free(self->channels);
    weft_arena_free(self->arena);
    g_free(self);
}

static WeftCtfShape
get_shape(const WeftCtfPlan *plan)
{
    const WeftCtfStep *step = plan->steps;

    if (plan->n_steps != 1 || step->tail != NULL || step->align > 8 || step->bits % 8 != 0 ||
        step->bits / 8 > G_MAXUINT16 || plan->fixed_weight > WEFT_CTF_MAX_ORDINARY_WEIGHT)
        return 0;
    return WEFT_CTF_SHAPE(step->bits / 8, plan->fixed_weight);
}

static void
add_plan(WeftCtfDecoder *self, guint slot, const WeftCtfChannel *channel, const WeftCtfEvent *event)
{
    g_mutex_lock(&self->lock);
    if (self->plans[slot] == NULL) {
        const WeftCtfPlan *plan = weft_ctf_plan_new(self->arena, self->schema, channel, event);

        g_atomic_pointer_set(&self->plans[slot], plan);
        __atomic_store_n(&self->shapes[slot], get_shape(plan), __ATOMIC_RELEASE);
    }
    g_mutex_unlock(&self->lock);
}

guint
weft_ctf_decoder_find_slot(WeftCtfDecoder *self, const WeftCtfChannelDecoder *channel, guint64 id)
{
    if (id < channel->n_direct_ids && g_atomic_pointer_get(&self->plans[channel->first_slot + id]) != NULL)
        return channel->first_slot + (guint)id;

    const WeftCtfEvent *event = weft_ctf_channel_find_event(channel->channel, id);

    if (event == NULL)
        return WEFT_CTF_NO_SLOT;

    guint64 distance =
        id < channel->n_direct_ids ? id : channel->n_direct_ids + (guint64)(event - channel->channel->events);
    guint slot = channel->first_slot + (guint)distance;

    if (g_atomic_pointer_get(&self->plans[slot]) == NULL)
        add_plan(self, slot, channel->channel, event);
    return slot;
}
