#include "tcp-matcher.h"

#include "external-sort.h"

#define SIGHTINGS_PER_STEP 65536
#define MAX_GROUP 64 /* sightings with one key that are weighed together */
#define MAX_COVERS 16

/* How alike two sightings are, as a sum. Addresses and ports only add weight, since NAT rewrites them. */
enum {
    UNLIKE,
    LIKE_KEY = 1,
    LIKE_ID = 2,
    LIKE_PORTS = 4,
    LIKE_ADDRESSES = 8,
    LIKE_ORIGIN = 16, /* of a sender that made the packet, and did not just forward it */
};

typedef struct Visit Visit;

/* One copy of a segment on one host, where it may cross several interfaces: a veth, a bridge, a card. */
struct Visit {
    WeftSighting first, last;
    guint64 end_seq; /* of its payload; not wrapped */
    gboolean is_claimed;

    /* Of one that came from elsewhere. */
    Visit *source;
    guint likeness;
    gboolean has_rivals;
};

/* Sightings are sorted by ack, then seq. So the copies of a segment come together, and the pieces into which offloading
 * cut it, or the segments that it joined, follow it. */
struct WeftTcpMatcher {
    WeftMatchSink *sink;
    WeftExternalSort *sort;
    gboolean is_sorted;

    gint64 key;
    guint n_sightings;
    gboolean is_crowded; /* the key has more than MAX_GROUP */

    /* First the covers: visits of earlier keys whose payloads reach over this one's start. */
    Visit visits[MAX_COVERS + MAX_GROUP];
    guint n_covers;
    guint n_visits;
};

WeftTcpMatcher *
weft_tcp_matcher_new(const char *folder, WeftMatchSink *sink)
{
    WeftTcpMatcher *self = g_new0(WeftTcpMatcher, 1);

    self->sink = sink;
    self->sort = weft_external_sort_new(folder, WEFT_EXTERNAL_SORT_MEMORY);
    return self;
}

void
weft_tcp_matcher_free(WeftTcpMatcher *self)
{
    weft_external_sort_free(self->sort);
    g_free(self);
}

static gint64
make_key(guint32 seq, guint32 ack)
{
    return (gint64)((guint64)ack << 32 | seq);
}

static guint32
get_ack(gint64 key)
{
    return (guint32)((guint64)key >> 32);
}

void
weft_tcp_matcher_add(WeftTcpMatcher *self, guint32 seq, guint32 ack, const WeftSighting *sighting)
{
    WeftSighting rest = *sighting;

    weft_external_sort_add(self->sort, make_key(seq, ack), sighting, sizeof *sighting);
    rest.is_wrapped = __builtin_add_overflow(seq, sighting->payload_size, &rest.payload_size);
    if (rest.is_wrapped && rest.payload_size > 0)
        weft_external_sort_add(self->sort, make_key(0, ack), &rest, sizeof rest);
}

static guint
measure_likeness(const WeftTcpMatcher *self, const WeftSighting *a, const WeftSighting *b)
{
    gboolean has_same_id = a->ip_id == b->ip_id, has_same_source = a->flow.ports[0] == b->flow.ports[0];

    if (a->protocol != b->protocol || a->flags != b->flags || (a->payload_size > 0) != (b->payload_size > 0))
        return UNLIKE;

    /* With no ack, as in a SYN, strangers share a key too often. */
    if (get_ack(self->key) == 0 && !has_same_source && (!has_same_id || a->ip_id == 0))
        return UNLIKE;
    return (guint)(LIKE_KEY + (has_same_id ? LIKE_ID : 0) +
                   (has_same_source && a->flow.ports[1] == b->flow.ports[1] ? LIKE_PORTS : 0) +
                   (memcmp(a->flow.addresses, b->flow.addresses, sizeof a->flow.addresses) == 0 ? LIKE_ADDRESSES : 0));
}

static gboolean
are_in_same_place(const WeftSighting *a, const WeftSighting *b)
{
    return a->is_outgoing == b->is_outgoing && a->interface == b->interface;
}

/* A container's eth0 and its host's have one name, but a veth lies between them. */
static gboolean
carries_on(const Visit *visit, const WeftSighting *sighting)
{
    const WeftSighting *last = &visit->last;

    if (last->ip_id != sighting->ip_id || are_in_same_place(last, sighting))
        return FALSE;
    return !are_in_same_place(&visit->first, sighting) ||
           (sighting->is_outgoing && !last->is_outgoing && last->interface != sighting->interface);
}

static void
add_sighting(WeftTcpMatcher *self, const WeftSighting *sighting)
{
    Visit *nearest = NULL;
    guint best = LIKE_KEY;

    for (guint i = self->n_covers; i < self->n_visits; i++) {
        Visit *visit = &self->visits[i];
        guint likeness = measure_likeness(self, &visit->last, sighting);

        if (visit->last.host == sighting->host && visit->last.is_wrapped == sighting->is_wrapped && likeness >= best) {
            nearest = visit;
            best = likeness;
        }
    }
    if (nearest != NULL && carries_on(nearest, sighting))
        nearest->last = *sighting;
    else
        self->visits[self->n_visits++] =
            (Visit){*sighting, *sighting, (guint64)(guint32)self->key + sighting->payload_size};
    self->n_sightings++;
}

static gboolean
is_cover(const WeftTcpMatcher *self, const Visit *visit)
{
    return visit < self->visits + self->n_covers || visit->first.is_wrapped;
}

static guint
rate_source(const WeftTcpMatcher *self, const Visit *source, const Visit *visit)
{
    guint likeness = measure_likeness(self, &source->last, &visit->first);

    /* Of two hosts that forwarded a packet, nothing says which had it first. */
    if (likeness == UNLIKE || (!source->first.is_outgoing && (visit->last.is_outgoing || !source->last.is_outgoing)))
        return UNLIKE;
    if (!source->last.is_outgoing && !(is_cover(self, source) && source->last.host == visit->first.host))
        return UNLIKE;
    return likeness + (source->first.is_outgoing ? LIKE_ORIGIN : 0);
}

/* Of equally likely sources, the latest that is not after the arrival. */
static void
choose_source(WeftTcpMatcher *self, Visit *visit)
{
    Visit *only = NULL, *latest = NULL;

    for (Visit *source = self->visits; source < self->visits + self->n_visits; source++) {
        guint likeness = rate_source(self, source, visit);

        if (likeness == UNLIKE || likeness < visit->likeness)
            continue;
        visit->has_rivals = likeness == visit->likeness;
        visit->likeness = likeness;
        only = source;
        latest = visit->has_rivals ? latest : NULL;
        if (source->first.time_ns <= visit->first.time_ns &&
            (latest == NULL || source->first.time_ns >= latest->first.time_ns))
            latest = source;
    }
    visit->source = visit->has_rivals ? latest : only;
}

static void
emit_arrival(WeftTcpMatcher *self, const Visit *visit)
{
    Visit *source = visit->source;
    WeftMatch match = {.received = &visit->last,
                       .arrived_ns = visit->first.time_ns,
                       .is_ambiguous = visit->has_rivals || self->is_crowded};

    /* One send arrives once on a host. If it seems to twice, the other copy's send was not recorded. */
    for (const Visit *other = self->visits + self->n_covers; other < self->visits + self->n_visits; other++) {
        if (other == visit || other->source == NULL || other->source != source || other->last.host != visit->last.host)
            continue;
        match.is_ambiguous |= other->likeness >= visit->likeness;
        source = other->likeness > visit->likeness ? NULL : source;
    }
    if (source != NULL && (!match.is_ambiguous || source->first.time_ns <= visit->first.time_ns)) {
        match.sent = source->first.is_outgoing ? &source->first : &source->last;
        match.left_ns = source->last.time_ns;
        match.is_certain = !match.is_ambiguous && !is_cover(self, source);
        match.is_repeat =
            source->is_claimed || is_cover(self, source) || !source->first.is_outgoing || visit->last.is_outgoing;
        source->is_claimed |= !visit->last.is_outgoing;
    }
    self->sink->take(self->sink, &match);
}

/* The arrival into which offloading joined the send @visit, or NULL. */
static const Visit *
find_joined(const WeftTcpMatcher *self, const Visit *visit)
{
    for (const Visit *cover = self->visits; cover < self->visits + self->n_visits; cover++) {
        if (is_cover(self, cover) && !cover->last.is_outgoing && !cover->first.is_outgoing &&
            cover->first.time_ns >= visit->last.time_ns &&
            measure_likeness(self, &visit->last, &cover->first) != UNLIKE)
            return cover;
    }
    return NULL;
}

/* A send that no arrival has claimed. */
static void
emit_send(WeftTcpMatcher *self, const Visit *visit)
{
    const Visit *end = visit->last.is_outgoing ? find_joined(self, visit) : visit;

    self->sink->take(self->sink, &(WeftMatch){&visit->first, end != NULL ? &end->last : NULL});
}

static void
close_group(WeftTcpMatcher *self)
{
    Visit *first = self->visits + self->n_covers, *end = self->visits + self->n_visits;

    for (Visit *visit = first; visit < end; visit++) {
        if (!visit->first.is_outgoing && !visit->first.is_wrapped)
            choose_source(self, visit);
    }
    for (const Visit *visit = first; visit < end; visit++) {
        if (!visit->first.is_outgoing && !visit->first.is_wrapped)
            emit_arrival(self, visit);
    }
    for (const Visit *visit = first; visit < end; visit++) {
        if (visit->first.is_outgoing && !visit->first.is_wrapped && !visit->is_claimed)
            emit_send(self, visit);
    }
}

static void
open_group(WeftTcpMatcher *self, gint64 key)
{
    guint n_earlier = key != self->key ? self->n_visits : self->n_covers;

    self->n_covers = 0;
    for (guint i = 0; i < n_earlier && self->n_covers < MAX_COVERS && get_ack(key) == get_ack(self->key); i++) {
        if (self->visits[i].end_seq > (guint32)key)
            self->visits[self->n_covers++] = self->visits[i];
    }
    self->n_visits = self->n_covers;
    self->n_sightings = 0;
    self->key = key;
}

gboolean
weft_tcp_matcher_step(WeftTcpMatcher *self, gboolean *is_done, GError **error)
{
    WeftSortRecord record;
    WeftSighting sighting;

    if (!self->is_sorted && !weft_external_sort_finish(self->sort, error))
        return FALSE;
    self->is_sorted = TRUE;
    for (guint i = 0; i < SIGHTINGS_PER_STEP; i++) {
        *is_done = !weft_external_sort_next(self->sort, &record);
        if (*is_done || record.key != self->key || self->n_sightings == MAX_GROUP) {
            gboolean goes_on = !*is_done && record.key == self->key;

            self->is_crowded |= goes_on;
            close_group(self);
            if (*is_done)
                break;
            self->is_crowded = goes_on;
            open_group(self, record.key);
        }
        memcpy(&sighting, record.data, sizeof sighting);
        add_sighting(self, &sighting);
    }
    return TRUE;
}
