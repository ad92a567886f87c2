#include "request-path.h"

#include "order.h"
#include "span-threads.h"
#include "time-search.h"

/* In the number of a made-up thread, above its span. */
#define OPAQUE_BIT (1u << 31)

const char *const weft_request_costs[WEFT_N_COSTS] = {"running", "preempted", "lock", "disk",
                                                      "network", "timer",     "other"};

typedef struct {
    guint32 span;
    gboolean is_own; /* none of it is left to children */
    WeftRange range;
} Piece;

static void
add_leg(WeftRequestPath *self, Piece piece)
{
    WeftPathLeg leg = {WEFT_NO_THREAD, piece.range};

    if (piece.span != WEFT_NO_SPAN) {
        const WeftSpan *span = weft_request_set_get_span(self->set, piece.span);
        guint host = span->host != WEFT_NO_HOST ? span->host
                                                : weft_experiment_get_trace(self->set->experiment, span->trace)->host;

        leg.thread = span->thread != WEFT_NO_THREAD ? span->thread : (WeftThreadId)host << 32 | OPAQUE_BIT | piece.span;
    }
    g_array_append_val(self->legs, leg);
    g_array_append_val(self->leg_spans, piece.span);
}

const WeftSpan *
weft_request_path_get_opaque(const WeftRequestPath *self, WeftThreadId thread)
{
    return (thread & OPAQUE_BIT) != 0 ? weft_request_set_get_span(self->set, (guint32)thread & ~OPAQUE_BIT) : NULL;
}

static int
compare_latest_first(gconstpointer one, gconstpointer other)
{
    gint64 a = ((const Piece *)one)->range.end_ns;
    gint64 b = ((const Piece *)other)->range.end_ns;

    return WEFT_COMPARE(b, a);
}

/* Those that @piece waits for, clipped to it. The request's own children are its roots. */
static void
list_children(const WeftRequestPath *self, Piece piece, GArray *children)
{
    const WeftRequest *request = weft_request_set_get_request(self->set, self->request);
    gboolean is_whole = piece.span == WEFT_NO_SPAN;
    guint32 first = is_whole ? request->first_span : piece.span + 1;
    guint32 end =
        first + (is_whole ? request->n_spans : weft_request_set_get_span(self->set, piece.span)->n_descendants);

    g_array_set_size(children, 0);
    for (guint32 i = first; i < end; i += 1 + weft_request_set_get_span(self->set, i)->n_descendants) {
        const WeftSpan *span = weft_request_set_get_span(self->set, i);
        Piece child = {i, FALSE, weft_range_intersect(span->range, piece.range)};

        if (!weft_range_is_empty(child.range) && (is_whole || (span->flags & WEFT_SPAN_IS_FOLLOWER) == 0))
            g_array_append_val(children, child);
    }
    g_array_sort(children, compare_latest_first);
}

/* Backwards from the end: the child that ended last was waited for, and so on from its start. Roots have
 * no parent to give the time to, so one that overlaps the next keeps its part before that. */
static void
push_pieces(GArray *stack, Piece whole, const GArray *children)
{
    gint64 cursor_ns = whole.range.end_ns;

    for (guint i = 0; i < children->len; i++) {
        Piece child = g_array_index(children, Piece, i);

        if (whole.span == WEFT_NO_SPAN && child.range.start_ns < cursor_ns)
            child.range.end_ns = MIN(child.range.end_ns, cursor_ns);
        if (child.range.end_ns <= cursor_ns) {
            g_array_append_vals(stack, (Piece[]){{whole.span, TRUE, {child.range.end_ns, cursor_ns}}, child}, 2);
            cursor_ns = child.range.start_ns;
        }
    }
    g_array_append_vals(stack, &(Piece){whole.span, TRUE, {whole.range.start_ns, cursor_ns}}, 1);
}

static void
find_legs(WeftRequestPath *self)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(Piece));

    g_array_append_vals(stack, &(Piece){self->top, FALSE, self->range}, 1);
    while (stack->len > 0) {
        Piece piece = g_array_index(stack, Piece, stack->len - 1);

        g_array_set_size(stack, stack->len - 1);
        if (weft_range_is_empty(piece.range))
            continue;
        if (piece.is_own) {
            add_leg(self, piece);
        } else {
            list_children(self, piece, children);
            push_pieces(stack, piece, children);
        }
    }
}

WeftRequestPath *
weft_request_path_new(const WeftRequestSet *set, guint32 request, guint32 top)
{
    const WeftRequest *about = weft_request_set_get_request(set, request);
    WeftRequestPath *self = g_new(WeftRequestPath, 1);

    *self = (WeftRequestPath){set,
                              request,
                              top,
                              top != WEFT_NO_SPAN ? weft_request_set_get_span(set, top)->range : about->range,
                              g_array_new(FALSE, FALSE, sizeof(WeftPathLeg)),
                              g_array_new(FALSE, FALSE, sizeof(guint32)),
                              g_hash_table_new(NULL, NULL)};
    for (guint32 i = 0; i < about->n_spans; i++)
        g_hash_table_add(self->threads,
                         GSIZE_TO_POINTER(weft_request_set_get_span(set, about->first_span + i)->thread));
    find_legs(self);
    return self;
}

void
weft_request_path_free(WeftRequestPath *self)
{
    g_array_unref(self->legs);
    g_array_unref(self->leg_spans);
    g_hash_table_unref(self->threads);
    g_free(self);
}

gint64 *
weft_request_path_dup_shares(const WeftRequestPath *self)
{
    const WeftRequest *request = weft_request_set_get_request(self->set, self->request);
    gint64 *shares_ns = g_new0(gint64, request->n_spans);

    for (guint i = 0; i < self->legs->len; i++) {
        guint32 span = g_array_index(self->leg_spans, guint32, i);

        if (span != WEFT_NO_SPAN)
            shares_ns[span - request->first_span] += weft_range_length(g_array_index(self->legs, WeftPathLeg, i).range);
    }
    return shares_ns;
}

static guint
find_leg(const WeftRequestPath *self, gint64 time_ns)
{
    guint n_ended = weft_ranges_count_ended(self->legs, offsetof(WeftPathLeg, range), time_ns);

    return MIN(n_ended, self->legs->len - 1);
}

static gboolean
is_own_span(const WeftRequestPath *self, guint32 span)
{
    return span != WEFT_NO_SPAN && weft_request_set_get_span(self->set, span)->request == self->request;
}

/* Between spans, a thread of the request is taken to be getting ready for it, or clearing up. */
static gboolean
does_other_work(const WeftRequestPath *self, WeftThreadId thread, guint32 span)
{
    if (span != WEFT_NO_SPAN)
        return !is_own_span(self, span);
    return thread != WEFT_NO_THREAD && (thread & OPAQUE_BIT) == 0 &&
           !g_hash_table_contains(self->threads, GSIZE_TO_POINTER(thread));
}

static WeftRequestCost
get_cost(WeftPathState state)
{
    switch (state) {
    case WEFT_PATH_RUNNING:
    case WEFT_PATH_INTERRUPTED:
        return WEFT_COST_RUNNING;
    case WEFT_PATH_PREEMPTED:
    case WEFT_PATH_WAITING:
        return WEFT_COST_PREEMPTED;
    case WEFT_PATH_DISK:
        return WEFT_COST_DISK;
    case WEFT_PATH_NETWORK:
        return WEFT_COST_NETWORK;
    case WEFT_PATH_TIMER:
        return WEFT_COST_TIMER;
    default:
        return WEFT_COST_OTHER;
    }
}

WeftStepLabel
weft_request_path_label(const WeftRequestPath *self, const WeftPathStep *step)
{
    gint64 time_ns = step->range.start_ns;
    guint leg = find_leg(self, time_ns);
    WeftStepLabel label = {MIN(step->range.end_ns, g_array_index(self->legs, WeftPathLeg, leg).range.end_ns),
                           g_array_index(self->leg_spans, guint32, leg), get_cost(step->state), .rival = WEFT_NO_SPAN};
    guint32 work = weft_tenures_find(self->set->tenures, step->thread, time_ns, &label.end_ns);
    guint32 other_work = weft_tenures_find(self->set->tenures, step->other, time_ns, &label.end_ns);

    /* The request's own packet may be on its way to a server whose idle workers sleep on a futex. */
    if (step->state == WEFT_PATH_NETWORK && step->other != WEFT_NO_THREAD && work == WEFT_NO_SPAN &&
        !does_other_work(self, step->other, other_work))
        return label;

    /* A futex on which one thread of the request waits for another is no lock. */
    if (step->is_under_futex && !is_own_span(self, work))
        label.cost = WEFT_COST_LOCK;
    if (does_other_work(self, step->thread, work)) {
        label.blocker = step->thread;
        label.rival = work;
    } else if (get_cost(step->state) == WEFT_COST_PREEMPTED && does_other_work(self, step->other, other_work)) {
        label.blocker = step->other;
        label.rival = other_work;
    }
    return label;
}

static guint
hash_part(gconstpointer key)
{
    const WeftStepLabel *label = &((const WeftRequestPart *)key)->label;

    return (guint)(((label->blocker * 31 + label->rival) * 31 + label->span) * WEFT_N_COSTS + label->cost);
}

static gboolean
have_same_label(gconstpointer one, gconstpointer other)
{
    const WeftStepLabel *a = &((const WeftRequestPart *)one)->label;
    const WeftStepLabel *b = &((const WeftRequestPart *)other)->label;

    return a->span == b->span && a->cost == b->cost && a->blocker == b->blocker && a->rival == b->rival;
}

static int
compare_totals(gconstpointer one, gconstpointer other)
{
    const WeftRequestPart *a = one;
    const WeftRequestPart *b = other;

    if (a->total_ns != b->total_ns)
        return WEFT_COMPARE(b->total_ns, a->total_ns);
    return WEFT_COMPARE(a->longest.range.start_ns, b->longest.range.start_ns);
}

/* Counts the start of @step, and takes that off it. @last is the part of the step before, which is the likeliest. */
static WeftRequestPart *
count_step(const WeftRequestPath *self, GHashTable *known, WeftRequestPart *last, WeftPathStep *step)
{
    WeftRequestPart one = {weft_request_path_label(self, step), 0, *step};
    WeftRequestPart *part = last != NULL && have_same_label(last, &one) ? last : g_hash_table_lookup(known, &one);

    step->range.start_ns = one.longest.range.end_ns = one.label.end_ns;
    if (part == NULL)
        g_hash_table_add(known, part = g_memdup2(&one, sizeof one));
    part->total_ns += weft_range_length(one.longest.range);
    if (weft_range_length(one.longest.range) > weft_range_length(part->longest.range))
        part->longest = one.longest;
    return part;
}

GArray *
weft_request_path_dup_parts(const WeftRequestPath *self, WeftPathWalk *walk, WeftRange range)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(hash_part, have_same_label, g_free, NULL);
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(WeftRequestPart));
    WeftRequestPart *last = NULL;
    GHashTableIter iter;

    weft_path_walk_start_along(walk, self->legs, range);
    for (WeftPathStep step; weft_path_walk_next(walk, &step);) {
        while (!weft_range_is_empty(step.range))
            last = count_step(self, known, last, &step);
    }
    g_hash_table_iter_init(&iter, known);
    for (gpointer part; g_hash_table_iter_next(&iter, &part, NULL);)
        g_array_append_vals(parts, part, 1);
    g_array_sort(parts, compare_totals);
    return parts;
}
