#include "ctf-scan.h"

#include "ctf-walk.h"
#include "reader.h"
#include "units.h"

/* Zeros decode as events with id 0. This many where a timestamp should be are a hole that a crash left. */
#define HOLE_BYTES 64
#define MIN_HOLE_BYTES 16
#define MIN_HOLE_TIME_BITS 24

/* Tracers let an event stray a little past its packet. One much later is damage, and must not drag the rest along. */
#define MAX_STRAY_NS WEFT_NS_PER_S

struct WeftCtfScanner {
    const WeftCtfTrace *trace;
    const WeftCtfStream *stream;
    guint next_packet;
    const WeftCtfPacket *packet; /* NULL between packets */
    guint64 bit;
    guint64 clock;
    guint64 end_clock; /* where the packet says that it ends, or 0 */
    gint64 last_ns;
    gint64 latest_plausible_ns;
    WeftCtfWalker headers; /* keeps the packet's values, which an event's header may depend on */
    WeftCtfWalker events;
    guint n_damages;
    guint64 n_steps_back;
    gint64 largest_step_back_ns;
    const WeftInputFile *step_back_file;
    guint64 step_back_offset;
};

WeftCtfScanner *
weft_ctf_scanner_new(const WeftCtfTrace *trace, const WeftCtfStream *stream)
{
    WeftCtfScanner *self = g_new0(WeftCtfScanner, 1);

    self->trace = trace;
    self->stream = stream;
    self->last_ns = -WEFT_MAX_TIME_NS;
    return self;
}

void
weft_ctf_scanner_free(WeftCtfScanner *self)
{
    weft_ctf_walker_clear(&self->headers);
    weft_ctf_walker_clear(&self->events);
    g_free(self);
}

static void
add_warning(WeftCtfBatch *batch, char *warning)
{
    if (batch->warnings == NULL)
        batch->warnings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(batch->warnings, warning);
}

static guint64
get_offset(const WeftCtfScanner *self)
{
    return (guint64)(self->packet->data - self->packet->file->data) + self->bit / 8;
}

static void
enter_packet(WeftCtfScanner *self)
{
    const WeftCtfPacket *packet = weft_ctf_stream_get_packet(self->stream, self->next_packet++);
    const WeftCtfPacket *next = self->next_packet < self->stream->packets->len ? packet + 1 : NULL;

    weft_ctf_walker_start(&self->headers, packet->data, 0, packet->content_bits);
    self->headers.clock = MAX(self->clock, self->end_clock);

    WeftCtfOutcome outcome =
        weft_ctf_walk(&self->headers, self->stream->channel->headers, WEFT_CTF_PACKET_HEADER, WEFT_CTF_PACKET_CONTEXT);
    gboolean has_whole_times =
        weft_ctf_walker_has(&self->headers, WEFT_CTF_ROLE_TIME) && self->headers.role_bits[WEFT_CTF_ROLE_TIME] == 64;

    self->packet = packet;
    self->bit = outcome == WEFT_CTF_FINE ? self->headers.bit : packet->content_bits;
    self->clock = self->headers.clock;
    self->end_clock = packet->has_end ? weft_ctf_walker_get_end_clock(&self->headers) : 0;
    self->latest_plausible_ns = WEFT_MAX_TIME_NS;
    if (has_whole_times && next != NULL && next->end_ns > next->start_ns)
        self->latest_plausible_ns = MIN(next->end_ns + MAX_STRAY_NS, WEFT_MAX_TIME_NS);
}

/* Moves @bit past an event that has steps. FALSE if it overruns, or has too much in it for this to judge. */
G_ALWAYS_INLINE static inline gboolean
skip_steps(const WeftCtfPlan *plan, const guint8 *data, guint64 *bit, guint64 end_bit, guint32 *weight)
{
    guint64 at = *bit;
    guint64 total = plan->fixed_weight;

    for (const WeftCtfStep *step = plan->steps, *last = step + plan->n_steps - 1;; step++) {
        guint64 start = weft_ctf_align(at, step->align);

        at = start + step->bits;
        if (G_UNLIKELY(at > end_bit))
            return FALSE;
        if (step->tail != NULL) {
            const WeftCtfNode *unit = step->tail->children != NULL ? step->tail->children : step->tail;
            guint64 count = step->length.node != NULL
                                ? weft_ctf_node_read(step->length.node, data, start + step->length.offset)
                                : strnlen((const char *)data + at / 8, (end_bit - at) / 8) + 1;

            at += count * unit->type->bits;
            total += count;
            if (count > WEFT_CTF_MAX_EVENT_WEIGHT || total > WEFT_CTF_MAX_EVENT_WEIGHT || at > end_bit)
                return FALSE;
        }
        if (step == last)
            break;
    }
    *bit = at;
    *weight = (guint32)total;
    return TRUE;
}

/* Takes events for as long as all is ordinary: a short header, a plan with steps, and a plausible time. */
G_ALWAYS_INLINE static inline guint
scan_ordinary(WeftCtfScanner *self, WeftCtfEntry *entries, guint capacity, gboolean is_big_endian)
{
    const WeftCtfChannelDecoder *channel = self->stream->channel;
    const WeftCtfShortHeader header = channel->short_header;
    const WeftCtfPlan *const *plans = self->trace->decoder->plans + channel->first_slot;
    const WeftCtfPacket *packet = self->packet;
    const guint8 *data = packet->data;
    const guint64 end_bit = packet->content_bits;
    const guint64 max_id = MIN(header.max_id, channel->n_direct_ids - 1);
    guint64 bit = self->bit;
    guint64 clock = self->clock;
    gint64 last_ns = self->last_ns;
    guint count = 0;

    for (; count < capacity; count++) {
        guint64 start = weft_ctf_align(bit, header.align);
        guint64 second = weft_ctf_align(start + header.first_bits, header.second_align);
        guint64 body = second + header.second_bits;

        if (G_UNLIKELY(body > end_bit))
            break;

        guint64 id = weft_ctf_read_bits(data, start + header.id_offset, header.id_bits, is_big_endian);
        guint64 low = weft_ctf_read_bits(data, second + header.time_offset, header.time_bits, is_big_endian);
        guint64 cycles = weft_ctf_advance_clock(clock, low, header.time_bits);
        gint64 time_ns = weft_ctf_time_scale_convert(&channel->scale, cycles);
        const WeftCtfPlan *plan = id <= max_id ? __atomic_load_n(&plans[id], __ATOMIC_ACQUIRE) : NULL;
        guint64 next = body;
        guint32 weight;

        if (G_UNLIKELY(plan == NULL || plan->n_steps == 0 || low == 0 || time_ns < last_ns ||
                       time_ns > self->latest_plausible_ns || !skip_steps(plan, data, &next, end_bit, &weight)))
            break;
        entries[count] = (WeftCtfEntry){time_ns, packet, body, channel->first_slot + (guint32)id, weight};
        bit = next;
        clock = cycles;
        last_ns = time_ns;
    }
    self->bit = bit;
    self->clock = clock;
    self->last_ns = last_ns;
    return count;
}

static char *
describe(const WeftCtfScanner *self, WeftCtfOutcome outcome)
{
    if (outcome == WEFT_CTF_OVERRUN)
        return g_strdup(self->packet->has_size ? _("the event runs past the end of its packet")
                                               : _("the file ends inside an event"));
    if (outcome == WEFT_CTF_NO_OPTION)
        return g_strdup(_("a variant's tag chooses none of its options"));
    return g_strdup(outcome == WEFT_CTF_TOO_WIDE ? _("an integer does not fit in 64 bits")
                                                 : _("the event is too large"));
}

/* Whether the header that was just walked starts a run of zeros. */
static gboolean
is_hole(const WeftCtfScanner *self)
{
    guint64 left = (self->packet->content_bits - self->bit) / 8;

    return self->clock != 0 && weft_ctf_walker_get(&self->headers, WEFT_CTF_ROLE_TIME, 1) == 0 &&
           self->headers.role_bits[WEFT_CTF_ROLE_TIME] >= MIN_HOLE_TIME_BITS && left >= MIN_HOLE_BYTES &&
           weft_bytes_are_zero(self->packet->data + self->bit / 8, MIN(left, HOLE_BYTES));
}

static void
note_step_back(WeftCtfScanner *self, gint64 step_ns)
{
    if (self->n_steps_back++ == 0) {
        self->step_back_file = self->packet->file;
        self->step_back_offset = get_offset(self);
    }
    self->largest_step_back_ns = MAX(self->largest_step_back_ns, step_ns);
}

/* Fills in @entry's place and weight, and sets @next to its end. */
static WeftCtfOutcome
scan_body(WeftCtfScanner *self, const WeftCtfPlan *plan, WeftCtfEntry *entry, guint64 *next)
{
    const WeftCtfPacket *packet = self->packet;

    *next = entry->bit = plan->needs_headers ? self->bit : self->headers.bit;
    if (plan->n_steps > 0 && skip_steps(plan, packet->data, next, packet->content_bits, &entry->weight))
        return WEFT_CTF_FINE;

    WeftCtfOutcome outcome = weft_ctf_walk_event(&self->events, plan, packet->data, entry->bit, packet->content_bits);

    *next = self->events.bit;
    entry->weight = (guint32)self->events.weight;
    return outcome;
}

/* Takes one event of any kind. Returns what is wrong with it, or NULL. */
static char *
scan_any(WeftCtfScanner *self, WeftCtfEntry *entry, WeftCtfOutcome *outcome)
{
    const WeftCtfChannelDecoder *channel = self->stream->channel;
    WeftCtfWalker *headers = &self->headers;
    guint64 next;

    weft_ctf_walker_start(headers, self->packet->data, self->bit, self->packet->content_bits);
    headers->clock = self->clock;
    if ((*outcome = weft_ctf_walk(headers, channel->headers, WEFT_CTF_EVENT_HEADER, WEFT_CTF_EVENT_HEADER)) !=
        WEFT_CTF_FINE)
        return describe(self, *outcome);
    if (is_hole(self))
        return g_strdup(_("there are only zeros where an event should be"));

    guint64 id = weft_ctf_walker_get(headers, WEFT_CTF_ROLE_EVENT_ID,
                                     channel->channel->n_events == 1 ? channel->channel->events->id : 0);

    *entry =
        (WeftCtfEntry){.packet = self->packet, .slot = weft_ctf_decoder_find_slot(self->trace->decoder, channel, id)};
    if (entry->slot == WEFT_CTF_NO_SLOT)
        return g_strdup_printf(_("the event id %s is not in the metadata"), WEFT_DIGITS(id));

    const WeftCtfPlan *plan = self->trace->decoder->plans[entry->slot];

    if (plan->problem != NULL)
        return g_strdup_printf(_("in the metadata of the event \"%s\", %s"), plan->class.name, plan->problem);
    if ((*outcome = scan_body(self, plan, entry, &next)) != WEFT_CTF_FINE)
        return describe(self, *outcome);
    if (next == self->bit)
        return g_strdup(_("the event takes no room, so the next one cannot be found"));

    gint64 time_ns = channel->channel->clock != NULL ? weft_ctf_time_scale_convert(&channel->scale, headers->clock)
                                                     : self->trace->info.expected.start_ns;

    if (time_ns > self->latest_plausible_ns)
        return g_strdup(_("the event's time is impossibly late"));
    if (time_ns < self->last_ns)
        note_step_back(self, self->last_ns - time_ns);
    entry->time_ns = self->last_ns = MAX(time_ns, self->last_ns);
    self->bit = next;
    self->clock = headers->clock;
    return NULL;
}

/* Nothing marks where the next event starts, so the rest of the packet is lost. */
static void
abandon_packet(WeftCtfScanner *self, WeftCtfBatch *batch, const char *problem)
{
    const WeftCtfPacket *packet = self->packet;
    gint64 start_ns = MAX(self->last_ns, MIN(packet->start_ns, self->latest_plausible_ns));

    if (problem != NULL && self->n_damages++ < WEFT_CTF_MAX_WARNINGS)
        add_warning(batch, weft_ctf_warning_new(packet->file, get_offset(self),
                                                packet->has_size ? _("%s; the last %s bytes of the packet are not read")
                                                                 : _("%s; the last %s bytes of the file are not read"),
                                                problem, WEFT_DIGITS((packet->content_bits + 7) / 8 - self->bit / 8)));
    batch->loss = weft_ctf_trace_make_gap(self->trace, self->stream, self->next_packet - 1, start_ns);
    batch->has_loss = TRUE;
    self->bit = packet->content_bits;
}

static gboolean
is_at_packet_end(const WeftCtfScanner *self)
{
    const WeftCtfPacket *packet = self->packet;

    /* Where nothing gives the content's size in bits, the last byte may be padded. */
    return weft_ctf_align(self->bit, MAX(self->stream->channel->short_header.align, 1)) >= packet->content_bits ||
           (!packet->has_size && packet->content_bits - self->bit < 8 &&
            weft_ctf_read_bits(packet->data, self->bit, (guint)(packet->content_bits - self->bit),
                               self->trace->decoder->schema->is_big_endian) == 0);
}

static void
scan_packet(WeftCtfScanner *self, WeftCtfBatch *batch, guint capacity)
{
    const WeftCtfShortHeader *header = &self->stream->channel->short_header;

    while (batch->n_entries < capacity) {
        WeftCtfEntry *entries = batch->entries + batch->n_entries;

        if (header->is_usable && self->stream->channel->channel->clock != NULL)
            batch->n_entries += header->is_big_endian
                                    ? scan_ordinary(self, entries, capacity - batch->n_entries, TRUE)
                                    : scan_ordinary(self, entries, capacity - batch->n_entries, FALSE);
        if (batch->n_entries == capacity)
            return;
        if (is_at_packet_end(self)) {
            if (self->packet->is_cut)
                abandon_packet(self, batch, NULL);
            self->packet = NULL;
            return;
        }

        WeftCtfOutcome outcome;
        g_autofree char *problem = scan_any(self, &batch->entries[batch->n_entries], &outcome);

        if (problem != NULL) {
            abandon_packet(self, batch, self->packet->is_cut && outcome == WEFT_CTF_OVERRUN ? NULL : problem);
            self->packet = NULL;
            return;
        }
        batch->n_entries++;
    }
}

static void
sum_up(const WeftCtfScanner *self, WeftCtfBatch *batch)
{
    if (self->n_damages > WEFT_CTF_MAX_WARNINGS)
        add_warning(batch, g_strdup_printf(_("%s: events are damaged in %u packets of this stream in all"),
                                           weft_ctf_stream_get_packet(self->stream, 0)->file->path, self->n_damages));
    if (self->n_steps_back > 0) {
        g_autofree char *step = weft_format_duration(self->largest_step_back_ns);

        add_warning(
            batch,
            weft_ctf_warning_new(
                self->step_back_file, self->step_back_offset,
                ngettext("time steps back by %s; %s event keeps its place and takes the time of the one before",
                         "time steps back by up to %s; %s events keep their places and take the time of the one before",
                         self->n_steps_back),
                step, WEFT_DIGITS(self->n_steps_back)));
    }
}

void
weft_ctf_scanner_fill(WeftCtfScanner *self, WeftCtfBatch *batch, guint capacity)
{
    *batch = (WeftCtfBatch){batch->entries};
    while (batch->n_entries < capacity && !batch->has_loss) {
        guint64 first_byte = self->packet != NULL ? self->bit / 8 : 0;

        if (self->packet == NULL && self->next_packet == self->stream->packets->len) {
            sum_up(self, batch);
            batch->is_last = TRUE;
            return;
        }
        if (self->packet == NULL)
            enter_packet(self);
        scan_packet(self, batch, capacity);
        batch->n_bytes += self->bit / 8 - first_byte;
    }
}
