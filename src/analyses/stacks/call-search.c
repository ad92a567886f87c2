#include "call-search.h"

typedef struct {
    WeftFlameSource base;
    WeftCallScope *scope;
    WeftRange range;
} Source;

/* The calls that a frame stands for. */
typedef struct {
    GPtrArray *labels; /* of the call, then of its callers */
    gboolean is_whole_stack;
    guint first_thread, end_thread;
} Pattern;

static Pattern
pattern_make(const WeftCallScope *scope, const WeftFlameGraph *graph, guint32 frame)
{
    Pattern self = {g_ptr_array_new(), !graph->is_bottom_up && !scope->has_chosen, 0, scope->threads->len};
    g_autoptr(GArray) path = weft_flame_graph_dup_path(graph, frame);

    for (guint i = 0; i < path->len; i++) {
        const WeftFlameLabel *label = weft_flame_graph_get_label(
            graph, g_array_index(path, guint32, graph->is_bottom_up ? i : path->len - 1 - i));

        if (label->kind == WEFT_FLAME_GROUP) {
            self.first_thread = label->key;
            self.end_thread = label->key + 1;
        } else {
            g_ptr_array_add(self.labels, (gpointer)label);
        }
    }
    return self;
}

static gboolean
pattern_matches(const Pattern *self, const WeftCall *call)
{
    if (self->is_whole_stack ? call->depth != self->labels->len : call->depth < self->labels->len)
        return FALSE;
    for (guint i = 0; i < self->labels->len; i++, call = call->caller) {
        const WeftFlameLabel *label = self->labels->pdata[i];

        if (call->function != NULL ? label->kind != WEFT_FLAME_FUNCTION || label->key != call->function->index
                                   : label->kind != WEFT_FLAME_KERNEL || !g_str_equal(label->name, call->name))
            return FALSE;
    }
    return TRUE;
}

static gboolean
starts_before(WeftLead a, WeftLead b)
{
    return a.range.start_ns != b.range.start_ns ? a.range.start_ns < b.range.start_ns : a.key < b.key;
}

typedef struct {
    WeftLead lead;
    gboolean is_apt; /* any such call goes before any other */
} Candidate;

static void
offer(Candidate *best, const WeftCallSearch *search, const WeftCall *call, WeftLead lead)
{
    gint64 longer_ns = weft_range_length(lead.range) - weft_range_length(best->lead.range);
    gboolean is_apt = TRUE, is_better = FALSE;

    switch (search->choice) {
    case WEFT_CALL_LONGEST:
        is_apt = weft_call_is_whole(call);
        is_better = longer_ns > 0;
        break;
    case WEFT_CALL_SHORTEST:
        is_apt = weft_call_is_whole(call);
        is_better = longer_ns < 0;
        break;
    case WEFT_CALL_NEXT:
        is_apt = starts_before(search->from, lead);
        is_better = starts_before(lead, best->lead);
        break;
    case WEFT_CALL_PREVIOUS:
        is_apt = starts_before(lead, search->from);
        is_better = starts_before(best->lead, lead);
        break;
    }
    if (best->lead.kind == WEFT_LEAD_NONE || (is_apt != best->is_apt ? is_apt : is_better))
        *best = (Candidate){lead, is_apt};
}

static WeftLead
find_call(const WeftFlameSource *source, const WeftFlameGraph *graph, const WeftCallSearch *search)
{
    const Source *self = (const Source *)source;
    Pattern pattern = pattern_make(self->scope, graph, search->frame);
    Candidate best = {{WEFT_LEAD_NONE}};

    for (guint i = pattern.first_thread; i < pattern.end_thread && pattern.labels->len > 0; i++) {
        g_autoptr(WeftCallWalk) walk = weft_call_walk_new(g_array_index(self->scope->threads, WeftCallingThread, i),
                                                          (WeftWalkSetup){self->range, TRUE, search->cancellable});
        const WeftCall *call = NULL;

        for (WeftWalkStep step; (step = weft_call_walk_next(walk, &call)) != WEFT_WALK_END;) {
            if (step == WEFT_WALK_LEAVE && pattern_matches(&pattern, call))
                offer(&best, search, call, weft_call_walk_get_lead(walk, call));
        }
    }
    g_ptr_array_unref(pattern.labels);
    return best.lead;
}

static void
source_free(WeftFlameSource *source)
{
    weft_call_scope_free(((Source *)source)->scope);
    g_free(source);
}

WeftFlameSource *
weft_call_source_new(WeftCallScope *scope, WeftRange range)
{
    return g_memdup2(&(Source){{find_call, source_free}, scope, range}, sizeof(Source));
}
