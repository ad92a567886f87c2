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

/* Pages this far behind the scan are given back. At worst they are mapped again. */
#define KEPT_BYTES (8u << 20)

struct WeftCtfScanner {
    const WeftCtfTrace *trace;
    const WeftCtfStream *stream;
    guint next_packet;
    const WeftCtfPacket *first_kept; /* those before it have given their pages back */
    WeftCtfPosition at;
    guint64 end_clock;     /* where the packet says that it ends, or 0 */
    WeftCtfWalker headers; /* keeps the packet's values, which an event's header may depend on */
    WeftCtfWalker events;
    gint64 credit;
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
    self->credit = WEFT_CTF_FIRST_CREDIT;
    self->first_kept = weft_ctf_stream_get_packet(stream, 0);
    self->at.last_ns = -WEFT_MAX_TIME_NS;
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
    return (guint64)(self->at.packet->data - self->at.packet->file->data) + self->at.bit / 8;
}

/* Otherwise unmapping a large trace is a long wait at the end, on one thread. */
static void
release_old_pages(WeftCtfScanner *self, const WeftCtfPacket *current)
{
    const WeftCtfPacket *first = self->first_kept;
    const WeftCtfPacket *middle = first + (current - first) / 2;

    if (first->file != current->file) {
        self->first_kept = current;
    } else if (current->data - middle->data >= KEPT_BYTES) {
        weft_input_file_release(first->file, first->data, middle->data);
        self->first_kept = middle;
    }
}

static void
enter_packet(WeftCtfScanner *self)
{
    const WeftCtfPacket *packet = weft_ctf_stream_get_packet(self->stream, self->next_packet++);
    const WeftCtfPacket *bound = self->next_packet < self->stream->packets->len ? packet + 1 : packet;

    release_old_pages(self, packet);
    weft_ctf_walker_start(&self->headers, packet->data, 0, packet->content_bits);
    self->headers.clock = MAX(self->at.clock, self->end_clock);

    WeftCtfOutcome outcome =
        weft_ctf_walk(&self->headers, self->stream->channel->headers, WEFT_CTF_PACKET_HEADER, WEFT_CTF_PACKET_CONTEXT);
    gboolean has_whole_times =
        weft_ctf_walker_has(&self->headers, WEFT_CTF_ROLE_TIME) && self->headers.role_bits[WEFT_CTF_ROLE_TIME] == 64;

    self->credit += (gint64)packet->content_bits * WEFT_CTF_CREDIT_A_BIT;
    self->at.packet = packet;
    self->at.bit = outcome == WEFT_CTF_FINE ? self->headers.bit : packet->content_bits;
    self->at.clock = self->headers.clock;
    self->end_clock = packet->has_end ? weft_ctf_walker_get_end_clock(&self->headers) : 0;
    self->at.latest_plausible_ns = WEFT_MAX_TIME_NS;
    if (has_whole_times && bound->end_ns > bound->start_ns)
        self->at.latest_plausible_ns = MIN(bound->end_ns + MAX_STRAY_NS, WEFT_MAX_TIME_NS);
}

static char *
describe(const WeftCtfScanner *self, WeftCtfOutcome outcome)
{
    if (outcome == WEFT_CTF_OVERRUN)
        return g_strdup(self->at.packet->has_size ? _("the event runs past the end of its packet")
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
    guint64 left = (self->at.packet->content_bits - self->at.bit) / 8;

    return self->at.clock != 0 && weft_ctf_walker_get(&self->headers, WEFT_CTF_ROLE_TIME, 1) == 0 &&
           self->headers.role_bits[WEFT_CTF_ROLE_TIME] >= MIN_HOLE_TIME_BITS && left >= MIN_HOLE_BYTES &&
           weft_bytes_are_zero(self->at.packet->data + self->at.bit / 8, MIN(left, HOLE_BYTES));
}

static void
note_step_back(WeftCtfScanner *self, gint64 step_ns)
{
    if (self->n_steps_back++ == 0) {
        self->step_back_file = self->at.packet->file;
        self->step_back_offset = get_offset(self);
    }
    self->largest_step_back_ns = MAX(self->largest_step_back_ns, step_ns);
}

/* Fills in @entry's place and weight, and sets @next to its end. */
static WeftCtfOutcome
scan_body(WeftCtfScanner *self, const WeftCtfPlan *plan, WeftCtfEntry *entry, guint64 *next)
{
    const WeftCtfPacket *packet = self->at.packet;
    guint64 start = plan->needs_headers ? self->at.bit : self->headers.bit;
    WeftCtfOutcome outcome = WEFT_CTF_FINE;
    guint32 weight;

    *next = start;
    if (plan->n_steps == 0 || !weft_ctf_skip_steps(plan, packet->data, next, packet->content_bits, &weight)) {
        outcome = weft_ctf_walk_event(&self->events, plan, packet->data, start, packet->content_bits);
        *next = self->events.bit;
        weight = (guint32)self->events.weight;
        self->credit -= (gint64)(self->events.weight + plan->n_slots / 8);
    }
    if (outcome == WEFT_CTF_FINE)
        *entry = weft_ctf_entry_make(0, packet, plan->n_steps > 0 ? weft_ctf_align(start, plan->steps->align) : start,
                                     entry->slot, weight);
    return outcome;
}

/* Takes one event of any kind. Returns what is wrong with it, or NULL. */
static char *
scan_any(WeftCtfScanner *self, WeftCtfEntry *entry, WeftCtfOutcome *outcome)
{
    const WeftCtfChannelDecoder *channel = self->stream->channel;
    WeftCtfWalker *headers = &self->headers;
    guint64 next;

    *outcome = WEFT_CTF_TOO_LARGE;
    if (self->credit < 0)
        return g_strdup(_("the events hold far more values than bits"));
    weft_ctf_walker_start(headers, self->at.packet->data, self->at.bit, self->at.packet->content_bits);
    headers->clock = self->at.clock;
    *outcome = weft_ctf_walk(headers, channel->headers, WEFT_CTF_EVENT_HEADER, WEFT_CTF_EVENT_HEADER);
    self->credit -= (gint64)headers->weight;
    if (*outcome != WEFT_CTF_FINE)
        return describe(self, *outcome);
    if (is_hole(self))
        return g_strdup(_("there are only zeros where an event should be"));

    guint64 id = weft_ctf_walker_get(headers, WEFT_CTF_ROLE_EVENT_ID,
                                     channel->channel->n_events == 1 ? channel->channel->events->id : 0);

    *entry = (WeftCtfEntry){.packet = self->at.packet,
                            .slot = weft_ctf_decoder_find_slot(self->trace->decoder, channel, id)};
    if (entry->slot == WEFT_CTF_NO_SLOT)
        return g_strdup_printf(_("the event id %s is not in the metadata"), WEFT_DIGITS(id));

    const WeftCtfPlan *plan = self->trace->decoder->plans[entry->slot];

    if (plan->problem != NULL)
        return g_strdup_printf(_("in the metadata of the event \"%s\", %s"), plan->class.name, plan->problem);
    if ((*outcome = scan_body(self, plan, entry, &next)) != WEFT_CTF_FINE)
        return describe(self, *outcome);
    if (next == self->at.bit)
        return g_strdup(_("the event takes no room, so the next one cannot be found"));

    gint64 time_ns = channel->channel->clock != NULL ? weft_ctf_time_scale_convert(&channel->scale, headers->clock)
                                                     : self->trace->info.expected.start_ns;

    if (time_ns > self->at.latest_plausible_ns)
        return g_strdup(_("the event's time is impossibly late"));
    if (time_ns < self->at.last_ns)
        note_step_back(self, self->at.last_ns - time_ns);
    entry->time_ns = self->at.last_ns = MAX(time_ns, self->at.last_ns);
    self->at.bit = next;
    self->at.clock = headers->clock;
    return NULL;
}

/* Nothing marks where the next event starts, so the rest of the packet is lost. */
static void
abandon_packet(WeftCtfScanner *self, WeftCtfBatch *batch, const char *problem)
{
    const WeftCtfPacket *packet = self->at.packet;
    gint64 start_ns = MAX(self->at.last_ns, MIN(packet->start_ns, self->at.latest_plausible_ns));

    if (problem != NULL && self->n_damages++ < WEFT_CTF_MAX_WARNINGS)
        add_warning(batch,
                    weft_ctf_warning_new(packet->file, get_offset(self),
                                         packet->has_size ? _("%s; the last %s bytes of the packet are not read")
                                                          : _("%s; the last %s bytes of the file are not read"),
                                         problem, WEFT_DIGITS((packet->content_bits + 7) / 8 - self->at.bit / 8)));
    batch->loss = weft_ctf_trace_make_gap(self->trace, self->stream, self->next_packet - 1, start_ns);
    batch->has_loss = TRUE;
    self->at.bit = packet->content_bits;
}

static gboolean
is_at_packet_end(const WeftCtfScanner *self)
{
    const WeftCtfPacket *packet = self->at.packet;

    /* Where nothing gives the content's size in bits, the last byte may be padded. */
    return weft_ctf_align(self->at.bit, self->stream->channel->header.align) >= packet->content_bits ||
           (!packet->has_size && packet->content_bits - self->at.bit < 8 &&
            weft_ctf_read_bits(packet->data, self->at.bit, (guint)(packet->content_bits - self->at.bit),
                               self->trace->decoder->schema->is_big_endian) == 0);
}

static void
scan_packet(WeftCtfScanner *self, WeftCtfBatch *batch, guint capacity)
{
    while (batch->n_entries < capacity) {
        batch->n_entries += weft_ctf_skim(self->trace->decoder, self->stream->channel, &self->at,
                                          batch->entries + batch->n_entries, capacity - batch->n_entries);
        if (batch->n_entries == capacity)
            return;
        if (is_at_packet_end(self)) {
            if (self->at.packet->is_cut)
                abandon_packet(self, batch, NULL);
            self->at.packet = NULL;
            return;
        }

        WeftCtfOutcome outcome;
        g_autofree char *problem = scan_any(self, &batch->entries[batch->n_entries], &outcome);

        if (problem != NULL) {
            abandon_packet(self, batch, self->at.packet->is_cut && outcome == WEFT_CTF_OVERRUN ? NULL : problem);
            self->at.packet = NULL;
            return;
        }
        if (batch->entries[batch->n_entries++].weight > WEFT_CTF_MAX_ORDINARY_WEIGHT)
            return;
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
    while (batch->n_entries < capacity && !batch->has_loss &&
           (batch->n_entries == 0 || batch->entries[batch->n_entries - 1].weight <= WEFT_CTF_MAX_ORDINARY_WEIGHT)) {
        guint64 first_byte = self->at.packet != NULL ? self->at.bit / 8 : 0;

        if (self->at.packet == NULL && self->next_packet == self->stream->packets->len) {
            sum_up(self, batch);
            batch->is_last = TRUE;
            return;
        }
        if (self->at.packet == NULL)
            enter_packet(self);
        scan_packet(self, batch, capacity);
        batch->n_bytes += self->at.bit / 8 - first_byte;
    }
}
