#include "open-requests.h"

#include "units.h"

#define MAX_BUCKET_BITS 15
#define MAX_OPEN (1 << MAX_BUCKET_BITS)

/* Buckets come into use as requests pile up, so that the usual few stay in the processor's cache. */
#define MIN_BUCKET_BITS 9
#define MAX_AGE_NS (60 * WEFT_NS_PER_S)

typedef struct Request Request;

struct Request {
    GList link; /* among the open or the spare ones */
    Request *next_in_bucket;
    guint64 key;
    guint16 counts[WEFT_N_STEP_KINDS];
    guint n_steps;
    guint capacity;
    WeftClusterStep *steps;
};

struct WeftOpenRequests {
    gboolean expects_acks;
    WeftRequestSink *sink;
    GQueue open; /* the oldest first */
    GQueue spare;
    gint64 next_sweep_ns;
    guint64 n_cut_off;
    guint bucket_bits;
    Request *buckets[1 << MAX_BUCKET_BITS];
};

WeftOpenRequests *
weft_open_requests_new(const WeftClusterScheme *scheme, WeftRequestSink *sink)
{
    WeftOpenRequests *self = g_new0(WeftOpenRequests, 1);

    self->expects_acks = weft_cluster_scheme_has(scheme, WEFT_STEP_ACKED);
    self->sink = sink;
    self->bucket_bits = MIN_BUCKET_BITS;
    self->next_sweep_ns = G_MININT64;
    return self;
}

static void
free_all(GQueue *requests)
{
    for (GList *link; (link = g_queue_pop_head_link(requests)) != NULL;) {
        g_free(((Request *)link)->steps);
        g_free(link);
    }
}

void
weft_open_requests_free(WeftOpenRequests *self)
{
    free_all(&self->open);
    free_all(&self->spare);
    g_free(self);
}

/* Where the request with @key is linked, or would be. */
static Request **
find(WeftOpenRequests *self, guint64 key)
{
    Request **place = &self->buckets[key * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - self->bucket_bits)];

    while (*place != NULL && (*place)->key != key)
        place = &(*place)->next_in_bucket;
    return place;
}

static void
close_request(WeftOpenRequests *self, Request *request)
{
    self->sink->take(self->sink, request->steps, request->n_steps);
    *find(self, request->key) = request->next_in_bucket;
    g_queue_unlink(&self->open, &request->link);
    g_queue_push_head_link(&self->spare, &request->link);
}

static gboolean
is_in_progress(const Request *self)
{
    const guint16 *counts = self->counts;

    return counts[WEFT_STEP_RECEIVED] > counts[WEFT_STEP_REPLIED] ||
           counts[WEFT_STEP_CLIENT_SENT] > counts[WEFT_STEP_CLIENT_DONE] + counts[WEFT_STEP_CLIENT_FAILED];
}

/* One that only a single daemon has seen may be a copy of something that is still to come, if clocks are off. */
static gboolean
is_over(const WeftOpenRequests *self, const Request *request)
{
    const guint16 *counts = request->counts;
    guint n_forwards = counts[WEFT_STEP_REPLICA_SENT];

    return (counts[WEFT_STEP_CLIENT_SENT] > 0 ? counts[WEFT_STEP_CLIENT_DONE] > 0 : n_forwards > 0) &&
           !is_in_progress(request) && counts[WEFT_STEP_RECEIVED] > n_forwards &&
           (!self->expects_acks || counts[WEFT_STEP_ACKED] >= n_forwards);
}

static void
make_room(WeftOpenRequests *self, gint64 now_ns)
{
    for (Request *oldest; (oldest = (Request *)self->open.head) != NULL;) {
        self->next_sweep_ns = oldest->steps[0].time_ns + MAX_AGE_NS;
        if (now_ns < self->next_sweep_ns && self->open.length < MAX_OPEN)
            return;
        self->n_cut_off += now_ns < self->next_sweep_ns && is_in_progress(oldest);
        close_request(self, oldest);
    }
    self->next_sweep_ns = now_ns + MAX_AGE_NS;
}

static void
double_buckets(WeftOpenRequests *self)
{
    memset(self->buckets, 0, sizeof(Request *) << self->bucket_bits++);
    for (GList *link = self->open.head; link != NULL; link = link->next) {
        Request *request = (Request *)link;

        request->next_in_bucket = NULL;
        *find(self, request->key) = request;
    }
}

static Request *
open_request(WeftOpenRequests *self, guint64 key)
{
    Request *request = self->spare.length > 0 ? (Request *)g_queue_pop_head_link(&self->spare) : g_new0(Request, 1);

    *request = (Request){.key = key, .capacity = request->capacity, .steps = request->steps};
    g_queue_push_tail_link(&self->open, &request->link);
    return request;
}

void
weft_open_requests_add(WeftOpenRequests *self, const WeftClusterStep *step)
{
    if (step->time_ns >= self->next_sweep_ns || self->open.length == MAX_OPEN)
        make_room(self, step->time_ns);
    if (G_UNLIKELY(4 * self->open.length > 1u << self->bucket_bits) && self->bucket_bits < MAX_BUCKET_BITS)
        double_buckets(self);

    Request **place = find(self, step->key);
    Request *request = *place != NULL ? *place : (*place = open_request(self, step->key));

    if (request->n_steps == request->capacity) {
        request->capacity = MAX(2 * request->capacity, 4);
        request->steps = g_renew(WeftClusterStep, request->steps, request->capacity);
    }
    request->steps[request->n_steps++] = *step;
    request->counts[step->kind]++;
    if (is_over(self, request)) {
        close_request(self, request);
    } else if (request->n_steps == WEFT_MAX_REQUEST_STEPS) {
        self->n_cut_off++;
        close_request(self, request);
    }
}

guint64
weft_open_requests_finish(WeftOpenRequests *self)
{
    while (self->open.head != NULL)
        close_request(self, (Request *)self->open.head);
    return self->n_cut_off;
}
