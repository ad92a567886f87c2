#include "roster.h"

#define MAX_NODES 4096
#define MAX_SILENCES 10000 /* that are over */
#define MAX_WEIGHT 64

/* What one word stands for. Nodes are WEFT_CLIENTS where there is none. */
typedef struct {
    guint32 named;
    guint32 voted;
    guint32 weight;
    guint32 untraced;
} Meaning;

typedef struct {
    WeftSilence silence; /* as it would be if the node never stirred again */
    gboolean is_missed;
    gint64 debt_ns;
    WeftWord alias;
} Watch;

struct WeftRoster {
    WeftStringPool *words;
    gint64 silence_ns;
    GArray *nodes;
    GArray *watches;  /* one a node */
    GArray *meanings; /* by word */
    GArray *silences;
    gint64 now_ns;
    gint64 last_work_ns; /* the last step of a request on any node */
};

static Watch *
get_watch(const WeftRoster *self, guint32 node)
{
    return &g_array_index(self->watches, Watch, node);
}

static guint32
add_node(WeftRoster *self, WeftWord name, guint32 trace)
{
    Watch watch = {{{WEFT_NO_MOMENT}}, .debt_ns = WEFT_NO_MOMENT};

    if (self->nodes->len == MAX_NODES)
        return WEFT_CLIENTS;
    g_array_append_val(self->watches, watch);
    return g_array_append_vals(self->nodes, &(WeftNodeRecord){name, trace}, 1)->len - 1;
}

WeftRoster *
weft_roster_new(WeftStringPool *words, gint64 silence_ns)
{
    WeftRoster *self = g_new(WeftRoster, 1);

    *self = (WeftRoster){words,
                         silence_ns,
                         g_array_new(FALSE, FALSE, sizeof(WeftNodeRecord)),
                         g_array_new(FALSE, FALSE, sizeof(Watch)),
                         g_array_new(FALSE, TRUE, sizeof(Meaning)),
                         g_array_new(FALSE, FALSE, sizeof(WeftSilence))};
    add_node(self, 0, WEFT_UNTRACED);
    return self;
}

void
weft_roster_free(WeftRoster *self)
{
    g_array_unref(self->nodes);
    g_array_unref(self->watches);
    g_array_unref(self->meanings);
    g_array_unref(self->silences);
    g_free(self);
}

GArray *
weft_roster_get_nodes(const WeftRoster *self)
{
    return self->nodes;
}

static Meaning *
get_meaning(const WeftRoster *self, WeftWord word)
{
    if (G_UNLIKELY(word >= self->meanings->len))
        g_array_set_size(self->meanings, word + 1);
    return &g_array_index(self->meanings, Meaning, word);
}

guint32
weft_roster_enrol(WeftRoster *self, const WeftClusterStep *step)
{
    gboolean is_daemon = step->kind >= WEFT_STEP_RECEIVED;
    Meaning *meaning = get_meaning(self, step->recorder);

    if (G_UNLIKELY(meaning->named == WEFT_CLIENTS) && is_daemon)
        meaning->named = add_node(self, step->recorder, step->trace);
    return meaning->named & -(guint32)is_daemon;
}

void
weft_roster_vote(WeftRoster *self, WeftWord peer, guint32 node)
{
    Meaning *meaning = get_meaning(self, peer);

    if (peer == 0)
        return;
    if (meaning->weight == 0)
        meaning->voted = node;
    if (meaning->voted != node) {
        meaning->weight--;
        return;
    }
    meaning->weight = MIN(meaning->weight + 1, MAX_WEIGHT);
    get_watch(self, node)->alias = peer;
    get_watch(self, meaning->untraced)->is_missed = FALSE;
}

guint32
weft_roster_resolve(const WeftRoster *self, WeftWord peer)
{
    const Meaning *meaning = get_meaning(self, peer);

    return peer == 0 ? WEFT_CLIENTS : meaning->named != WEFT_CLIENTS ? meaning->named : meaning->voted;
}

guint32
weft_roster_ensure(WeftRoster *self, WeftWord peer)
{
    guint32 node = weft_roster_resolve(self, peer);
    Meaning *meaning = get_meaning(self, peer);

    if (node != WEFT_CLIENTS || peer == 0)
        return node;
    if (meaning->untraced == WEFT_CLIENTS && self->nodes->len < MAX_NODES) {
        g_autofree char *name = g_strconcat("peer ", weft_string_pool_get(self->words, peer), NULL);

        meaning->untraced = add_node(self, weft_string_pool_add(self->words, name, strlen(name)), WEFT_UNTRACED);
    }
    return meaning->untraced;
}

gboolean
weft_roster_has_alias(const WeftRoster *self, guint32 node)
{
    return weft_roster_resolve(self, get_watch(self, node)->alias) == node;
}

static inline WeftSilence *
miss(WeftRoster *self, guint32 node, gint64 time_ns)
{
    Watch *watch = get_watch(self, node);

    /* Its other members are only set in the copies that are judged. */
    if (!watch->is_missed) {
        WeftSilence *silence = &watch->silence;

        silence->range.start_ns = time_ns;
        silence->reported_ns = WEFT_NO_MOMENT;
        silence->n_addressed = silence->reporter = silence->is_over = silence->has_refused = 0;
        silence->node = node;
    }
    watch->is_missed = TRUE;
    return &watch->silence;
}

static inline void
hear(WeftRoster *self, guint32 node, const WeftClusterStep *step)
{
    Watch *watch = get_watch(self, node);

    if (G_UNLIKELY(watch->is_missed & (step->time_ns - watch->silence.range.start_ns > self->silence_ns)) &&
        self->silences->len < MAX_SILENCES && node != WEFT_CLIENTS) {
        watch->silence.range.end_ns = step->time_ns;
        watch->silence.is_over = TRUE;
        g_array_append_val(self->silences, watch->silence);
    }
    watch->is_missed = FALSE;
    watch->silence.last = (WeftClusterWitness){step->time_ns, step->trace, step->cpu, step->tid};
}

static void
watch_peer(WeftRoster *self, guint32 peer, const WeftClusterStep *step)
{
    switch (step->kind) {
    case WEFT_STEP_CLIENT_SENT:
    case WEFT_STEP_REPLICA_SENT:
        miss(self, peer, step->time_ns)->n_addressed++;
        break;
    case WEFT_STEP_CLIENT_FAILED:
        get_watch(self, peer)->silence.has_refused = TRUE;
        break;
    case WEFT_STEP_PEER_DOWN: {
        WeftSilence *silence = miss(self, peer, step->time_ns);

        if (silence->reported_ns == WEFT_NO_MOMENT) {
            silence->reported_ns = step->time_ns;
            silence->reporter = step->node;
        }
        break;
    }
    default:
        /* An answer is all that is heard of an untraced node. */
        if (g_array_index(self->nodes, WeftNodeRecord, peer).trace == WEFT_UNTRACED)
            hear(self, peer, step);
    }
}

void
weft_roster_watch(WeftRoster *self, WeftClusterStep *step)
{
    step->node = weft_roster_enrol(self, step);
    self->now_ns = step->time_ns;
    if (step->kind != WEFT_STEP_PEER_DOWN)
        self->last_work_ns = step->time_ns;
    hear(self, step->node, step);
    if (step->peer != 0) {
        guint32 peer = weft_roster_resolve(self, step->peer);

        watch_peer(self, G_LIKELY(peer != WEFT_CLIENTS) ? peer : weft_roster_ensure(self, step->peer), step);
    }
}

void
weft_roster_note_debt(WeftRoster *self, guint32 node, gint64 time_ns)
{
    get_watch(self, node)->debt_ns = MAX(get_watch(self, node)->debt_ns, time_ns);
}

/* A short silence at the end counts if someone gave up on the node. Nodes that find each other gone once all work is
 * done are only being shut down. */
GArray *
weft_roster_dup_silences(WeftRoster *self)
{
    for (guint32 node = WEFT_CLIENTS + 1; node < self->nodes->len; node++) {
        Watch *watch = get_watch(self, node);
        WeftSilence *silence = &watch->silence;

        if (watch->debt_ns != WEFT_NO_MOMENT && silence->last.time_ns - watch->debt_ns < self->silence_ns)
            miss(self, node, silence->last.time_ns);
        silence->range.end_ns = self->now_ns;
        if (watch->is_missed && silence->range.start_ns < self->last_work_ns &&
            (weft_range_length(silence->range) > self->silence_ns || silence->reported_ns != WEFT_NO_MOMENT ||
             silence->has_refused))
            g_array_append_val(self->silences, *silence);
    }
    return g_array_ref(self->silences);
}
