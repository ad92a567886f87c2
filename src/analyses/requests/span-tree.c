#include "span-tree.h"

#include "order.h"

/* How many spans of one id are compared with each other. Zipkin gives one to all the receivers of a message. */
#define MAX_NAMESAKES 64

typedef struct {
    WeftSpan span; /* its parent counts among the drafts */
    WeftSpanReport mark;
    guint32 first_child;
    guint32 next_sibling;
    guint32 visitor;
} Draft;

typedef struct {
    Draft *drafts; /* in order of id */
    guint32 count;
} Tree;

static gboolean
is_mark(const WeftSpanRecord *record)
{
    return (record->flags & WEFT_SPAN_IS_MARKED) != 0;
}

static gboolean
is_called(const WeftSpanRecord *record)
{
    return record->kind == WEFT_SPAN_SERVER || record->kind == WEFT_SPAN_CONSUMER;
}

/* Of one id, marks come last, and the half that calls before those that are called. */
static int
compare_reports(gconstpointer one, gconstpointer other)
{
    const WeftSpanRecord *a = ((const WeftSpanReport *)one)->record;
    const WeftSpanRecord *b = ((const WeftSpanReport *)other)->record;

    if (a->id != b->id)
        return WEFT_COMPARE(a->id, b->id);
    if (is_mark(a) != is_mark(b))
        return is_mark(a) - is_mark(b);
    if (is_called(a) != is_called(b))
        return is_called(a) - is_called(b);
    return WEFT_COMPARE(a->range.start_ns, b->range.start_ns);
}

/* One file may give several spans one id, so there only a true repeat is the same. Two files need only agree. */
static gboolean
may_be_same(const WeftSpan *span, const WeftSpanReport *report)
{
    const WeftSpanRecord *a = span->record;
    const WeftSpanRecord *b = report->record;

    if (span->trace == report->trace)
        return a->range.start_ns == b->range.start_ns && a->name == b->name && a->kind == b->kind;
    return a->kind == b->kind || a->kind <= WEFT_SPAN_INTERNAL || b->kind <= WEFT_SPAN_INTERNAL;
}

static Draft *
find_same(const Tree *self, const WeftSpanReport *report)
{
    Draft *nearest = NULL;
    gint64 least_ns = G_MAXINT64;

    for (guint32 i = self->count; i > 0 && self->count - i < MAX_NAMESAKES; i--) {
        Draft *draft = &self->drafts[i - 1];
        gint64 distance_ns = ABS(draft->span.record->range.start_ns - report->record->range.start_ns);

        if (draft->span.record->id != report->record->id)
            break;
        if (distance_ns < least_ns && may_be_same(&draft->span, report)) {
            nearest = draft;
            least_ns = distance_ns;
        }
    }
    return nearest;
}

/* Jaeger and Zipkin count microseconds. */
static guint
rate_record(const WeftSpanRecord *record)
{
    if (is_mark(record))
        return 0;
    return 1u + (record->own_start_ns % WEFT_NS_PER_US != 0 || weft_range_length(record->range) % WEFT_NS_PER_US != 0) +
           (record->tid != WEFT_SPAN_NO_NUMBER ? 2u : 0);
}

static void
add_report(Tree *self, const WeftSpanReport *report)
{
    Draft *draft = find_same(self, report);
    WeftSpan span = {report->record, report->strings, report->trace, .flags = report->record->flags};

    if (draft == NULL) {
        draft = &self->drafts[self->count++];
        *draft = (Draft){span, .first_child = WEFT_NO_SPAN, .visitor = WEFT_NO_SPAN};
    } else if (rate_record(report->record) > rate_record(draft->span.record)) {
        draft->span = span;
    }
    if (is_mark(report->record) && draft->mark.record == NULL)
        draft->mark = *report;
}

static guint32
find_first(const Tree *self, guint64 id)
{
    guint32 low = 0;

    for (guint32 high = self->count; low < high;) {
        guint32 middle = low + (high - low) / 2;

        if (self->drafts[middle].span.record->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < self->count && self->drafts[low].span.record->id == id ? low : WEFT_NO_SPAN;
}

/* In Zipkin both halves of a call have one id: the server's goes under the client's, and has the children. */
static guint32
find_parent(const Tree *self, guint32 index)
{
    const WeftSpan *span = &self->drafts[index].span;
    guint32 caller = find_first(self, span->record->id);

    if (is_called(span->record) && !is_called(self->drafts[caller].span.record))
        return caller;

    guint64 id = span->record->parent_id;
    guint32 first = id != 0 && id != span->record->id ? find_first(self, id) : WEFT_NO_SPAN;
    guint32 best = first;
    guint best_fit = 0;

    for (guint32 i = first; i < self->count && i - first < MAX_NAMESAKES && self->drafts[i].span.record->id == id;
         i++) {
        const WeftSpan *other = &self->drafts[i].span;
        guint fit = (g_str_equal(weft_span_get_text(other, service), weft_span_get_text(span, service)) ? 2u : 0) +
                    (other->range.start_ns <= span->range.start_ns ? 1u : 0);

        if (fit >= best_fit) {
            best = i;
            best_fit = fit;
        }
    }
    return best;
}

static void
break_cycles(Tree *self)
{
    for (guint32 start = 0; start < self->count; start++) {
        guint32 at = start;

        for (; at != WEFT_NO_SPAN && self->drafts[at].visitor == WEFT_NO_SPAN; at = self->drafts[at].span.parent)
            self->drafts[at].visitor = start;
        if (at != WEFT_NO_SPAN && self->drafts[at].visitor == start)
            self->drafts[at].span.parent = WEFT_NO_SPAN;
    }
}

static int
compare_starts(gconstpointer one, gconstpointer other)
{
    const WeftRange *a = &(*(const Draft *const *)one)->span.range;
    const WeftRange *b = &(*(const Draft *const *)other)->span.range;

    if (a->start_ns != b->start_ns)
        return WEFT_COMPARE(a->start_ns, b->start_ns);
    return WEFT_COMPARE(b->end_ns, a->end_ns);
}

/* Returns the first root. */
static guint32
link_children(Tree *self)
{
    g_autoptr(GPtrArray) order = g_ptr_array_sized_new(self->count);
    guint32 first_root = WEFT_NO_SPAN;

    for (guint32 i = 0; i < self->count; i++)
        g_ptr_array_add(order, &self->drafts[i]);
    g_ptr_array_sort(order, compare_starts);
    for (guint i = order->len; i > 0; i--) {
        Draft *draft = order->pdata[i - 1];
        guint32 *first =
            draft->span.parent != WEFT_NO_SPAN ? &self->drafts[draft->span.parent].first_child : &first_root;

        draft->next_sibling = *first;
        *first = (guint32)(draft - self->drafts);
    }
    return first_root;
}

static gboolean
share_clock(const WeftSpan *a, const WeftSpan *b)
{
    if (*weft_span_get_text(a, host) != '\0' && *weft_span_get_text(b, host) != '\0')
        return g_str_equal(weft_span_get_text(a, host), weft_span_get_text(b, host));
    return g_str_equal(weft_span_get_text(a, service), weft_span_get_text(b, service));
}

/* A server cannot begin outside its client's call. Without a trace of its host, it is put in the middle of that. */
static gint64
find_skew(const WeftSpan *span, const WeftSpan *parent)
{
    if (span->host != WEFT_NO_HOST)
        return 0;
    if (share_clock(span, parent))
        return parent->skew_ns;

    gint64 room_ns = weft_range_length(parent->range) - weft_range_length(span->range);

    if (span->record->kind != WEFT_SPAN_SERVER || parent->record->kind != WEFT_SPAN_CLIENT ||
        weft_range_contains(parent->range, span->range.start_ns) ||
        (span->range.start_ns >= parent->range.start_ns && room_ns <= 0))
        return 0;
    return parent->range.start_ns + MAX(room_ns, 0) / 2 - span->range.start_ns;
}

static void
append_span(GArray *spans, WeftSpan span, guint32 parent)
{
    span.parent = parent;
    span.skew_ns = parent != WEFT_NO_SPAN ? find_skew(&span, &g_array_index(spans, WeftSpan, parent)) : 0;
    span.range = (WeftRange){weft_time_clamp((__int128)span.range.start_ns + span.skew_ns),
                             weft_time_clamp((__int128)span.range.end_ns + span.skew_ns)};
    g_array_append_val(spans, span);
}

/* Parents first, and without recursion: a chain may be as long as the file. */
static void
append_in_order(const Tree *self, guint32 first_root, GArray *spans)
{
    guint32 parent = WEFT_NO_SPAN; /* in @spans */

    for (const Draft *draft = &self->drafts[first_root];;) {
        append_span(spans, draft->span, parent);
        if (draft->first_child != WEFT_NO_SPAN) {
            parent = spans->len - 1;
            draft = &self->drafts[draft->first_child];
            continue;
        }
        for (; draft->next_sibling == WEFT_NO_SPAN; draft = &self->drafts[draft->span.parent]) {
            if (parent == WEFT_NO_SPAN)
                return;
            g_array_index(spans, WeftSpan, parent).n_descendants = spans->len - 1 - parent;
            parent = g_array_index(spans, WeftSpan, parent).parent;
        }
        draft = &self->drafts[draft->next_sibling];
    }
}

static gboolean
names_better(const WeftSpan *a, const WeftSpan *b)
{
    if ((a->record->parent_id == 0) != (b->record->parent_id == 0))
        return a->record->parent_id == 0;
    return weft_range_length(a->range) > weft_range_length(b->range);
}

static WeftRequest
sum_up(const GArray *spans, guint32 first)
{
    WeftRequest request = {g_array_index(spans, WeftSpan, first).range, first, spans->len - first, first};

    for (guint32 i = first; i < spans->len; i += 1 + g_array_index(spans, WeftSpan, i).n_descendants) {
        const WeftSpan *root = &g_array_index(spans, WeftSpan, i);

        request.range.end_ns = MAX(request.range.end_ns, root->range.end_ns);
        if (names_better(root, &g_array_index(spans, WeftSpan, request.root)))
            request.root = i;
    }
    return request;
}

WeftRequest
weft_span_tree_grow(GArray *reports, const WeftSpanPlacer *placer, GArray *spans)
{
    g_autofree Draft *drafts = g_new0(Draft, reports->len);
    Tree self = {drafts};
    guint32 first = spans->len;

    g_array_sort(reports, compare_reports);
    for (guint i = 0; i < reports->len; i++)
        add_report(&self, &g_array_index(reports, WeftSpanReport, i));
    for (Draft *draft = drafts; draft < drafts + self.count; draft++) {
        if (draft->mark.record != NULL)
            weft_span_placer_follow_mark(placer, &draft->span, draft->mark.record, draft->mark.trace);
        else
            weft_span_placer_follow_attributes(placer, &draft->span);
    }
    for (guint32 i = 0; i < self.count; i++)
        drafts[i].span.parent = find_parent(&self, i);
    break_cycles(&self);
    g_assert(self.count > 0);
    append_in_order(&self, link_children(&self), spans);
    return sum_up(spans, first);
}
