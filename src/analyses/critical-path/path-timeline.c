/* A row for each thread on the path. The steps are written as a history, so that they draw as any states do. */
#include "path-timeline.h"

#include "history-writer.h"
#include "kernel/kernel-facts.h"
#include "links-writer.h"
#include "path-disks.h"
#include "path-outputs.h"
#include "scratch-results.h"
#include "text.h"

#include <glib/gi18n.h>

#define STEPS_BETWEEN_FLUSHES 65536

/* The detail of a state is its caption. */
static void
append_caption(guint64 value, const WeftResults *results, GString *out)
{
    g_string_append(out, weft_strings_get(weft_results_get_strings(results), weft_detail_of(value)));
}

/* A span that is on no thread has one state, and is drawn as in the tree of spans. */
#define IN_SPAN (WEFT_STATE_NONE + 1)

static const WeftState span_states[] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [IN_SPAN] = {"span", N_("Span, not followed into the kernel"), WEFT_LOOK_HOLDER},
};

enum {
    OF_THREAD,
    OF_SPAN,
    N_TYPES
};

static const WeftAttributeType types[N_TYPES] = {
    [OF_THREAD] = {WEFT_VALUE_STATE, WEFT_SUMMARY_STATES, weft_path_states, WEFT_N_PATH_STATES, append_caption},
    [OF_SPAN] = {WEFT_VALUE_STATE, WEFT_SUMMARY_HOLDER, span_states, G_N_ELEMENTS(span_states), append_caption},
};
static const WeftSchema schema = {types, N_TYPES};

/* A thread on the path. */
typedef struct {
    WeftThreadId thread;
    guint type;
    WeftAttribute attribute;
    gint64 end_ns; /* of its last step */
    gint64 total_ns;
    guint row;
} Member;

typedef struct {
    WeftTimeline base;
    WeftPathInquiry *inquiry;
    WeftResults *results; /* NULL if they could not be written */
    GArray *members;      /* in order of first appearance */
    gboolean has_type[N_TYPES];
} PathTimeline;

static Member *
get_member(const PathTimeline *self, guint index)
{
    return &g_array_index(self->members, Member, index);
}

static guint32
intern_caption(const PathTimeline *self, WeftStringPool *strings, const WeftPathStep *step)
{
    WeftThreadCells other = weft_path_inquiry_name_thread(self->inquiry, step->other, step->range.end_ns - 1);
    const char *caption = step->state >= WEFT_PATH_TIMER ? _(weft_path_states[step->state].label) : step->handler;
    const WeftSpan *span = weft_path_inquiry_get_opaque(self->inquiry, step->thread);
    char text[128];

    if (span != NULL)
        caption = *weft_span_get_text(span, name) != '\0' ? weft_span_get_text(span, name) : _("(unnamed)");
    if (!other.name.is_null && step->state != WEFT_PATH_NETWORK) {
        /* Translators: as in "preempted by bash". */
        g_snprintf(text, sizeof text, _("by %s"), other.name.text);
        caption = text;
    }
    return weft_string_pool_add(strings, caption, strlen(caption));
}

static guint
ensure_member(PathTimeline *self, GHashTable *indices, WeftHistoryWriter *history, WeftThreadId thread)
{
    gpointer key = GSIZE_TO_POINTER(thread);
    gpointer index = NULL;

    if (g_hash_table_lookup_extended(indices, key, NULL, &index))
        return GPOINTER_TO_UINT(index);

    guint type = weft_path_inquiry_get_opaque(self->inquiry, thread) != NULL ? OF_SPAN : OF_THREAD;
    Member member = {thread, type, weft_history_writer_add(history, WEFT_ATTRIBUTE_ROOT, "path", type)};

    self->has_type[type] = TRUE;
    g_hash_table_insert(indices, key, GUINT_TO_POINTER(self->members->len));
    return g_array_append_val(self->members, member)->len - 1;
}

/* Links all come from node 0, so that one query finds them; their detail is where they really come from. */
static gboolean
write_steps(PathTimeline *self, WeftResultsWriter *out, GError **error)
{
    WeftHistoryWriter *history = weft_results_writer_get_history(out);
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    guint last = 0;

    for (WeftPathStep step; weft_path_inquiry_next(self->inquiry, &step);) {
        guint index = ensure_member(self, indices, history, step.thread);
        guint32 caption = intern_caption(self, weft_results_writer_get_strings(out), &step);

        if (index != last) {
            weft_history_writer_set(history, get_member(self, last)->attribute, step.range.start_ns, WEFT_STATE_NONE);
            weft_links_writer_add(weft_results_writer_get_links(out),
                                  (WeftLink){step.range.start_ns, 0, index, .detail = last});
        }
        weft_history_writer_set(
            history, get_member(self, index)->attribute, step.range.start_ns,
            weft_state_value(get_member(self, index)->type == OF_SPAN ? IN_SPAN : step.state, caption));
        get_member(self, index)->end_ns = step.range.end_ns;
        get_member(self, index)->total_ns += weft_range_length(step.range);
        last = index;
        if (self->inquiry->n_steps % STEPS_BETWEEN_FLUSHES == 0 && !weft_results_writer_flush(out, error))
            return FALSE;
    }
    for (guint i = 0; i < self->members->len; i++)
        weft_history_writer_close(history, get_member(self, i)->attribute, get_member(self, i)->end_ns);
    return TRUE;
}

static guint
get_host(const Member *member)
{
    return (guint)(member->thread >> 32);
}

static void
add_row(PathTimeline *self, Member *member, guint heading)
{
    WeftThreadCells thread = weft_path_inquiry_name_thread(self->inquiry, member->thread, member->end_ns - 1);
    g_autofree char *tid = thread.tid.is_null ? NULL : g_strdup_printf("%" G_GINT64_FORMAT, thread.tid.integer);
    const WeftSpan *span = weft_path_inquiry_get_opaque(self->inquiry, member->thread);

    member->row =
        weft_timeline_add_row(&self->base, (WeftRow){
                                               .key = member->thread,
                                               .name = thread.name.is_null ? _("(not traced)") : thread.name.text,
                                               .note = span != NULL ? weft_span_get_text(span, service) : tid,
                                               .parent = heading,
                                               .host = get_host(member),
                                               .thread = span != NULL ? WEFT_NO_THREAD : member->thread,
                                               .history = weft_results_get_history(self->results),
                                               .attribute = member->attribute,
                                           });
}

/* Hosts too come in order of first appearance. */
static void
add_rows(PathTimeline *self)
{
    const WeftExperiment *experiment = self->inquiry->experiment;
    g_autofree gboolean *is_listed = g_new0(gboolean, weft_experiment_get_n_hosts(experiment));

    for (guint first = 0; first < self->members->len; first++) {
        guint host = get_host(get_member(self, first));
        WeftRow heading = {.key = (guint64)host << 32 | G_MAXUINT32,
                           .name = weft_experiment_get_host(experiment, host)->name,
                           .parent = WEFT_NO_ROW,
                           .host = host};

        if (is_listed[host])
            continue;
        is_listed[host] = TRUE;

        guint parent = weft_path_walk_get_hosts(self->inquiry->walk)->len > 1
                           ? weft_timeline_add_row(&self->base, heading)
                           : WEFT_NO_ROW;

        for (guint i = first; i < self->members->len; i++) {
            if (get_host(get_member(self, i)) == host)
                add_row(self, get_member(self, i), parent);
        }
    }
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    const WeftStrings *strings = weft_results_get_strings(((const PathTimeline *)timeline)->results);

    return (WeftCaption){weft_strings_get(strings, weft_detail_of(interval.value)), g_str_hash(row->note), row->thread};
}

static void
add_thread_fact(GArray *facts, const WeftPathInquiry *inquiry, const char *title, WeftThreadId thread, gint64 time_ns)
{
    weft_facts_add(facts,
                   (WeftFact){title, weft_path_inquiry_describe_thread(inquiry, thread, time_ns), thread, time_ns});
}

static void
add_span_facts(GArray *facts, const WeftRequestPath *path, const WeftPathStep *step)
{
    WeftStepLabel label = weft_request_path_label(path, step);
    const WeftSpan *rival = label.rival != WEFT_NO_SPAN ? weft_request_set_get_span(path->set, label.rival) : NULL;

    if (label.span != WEFT_NO_SPAN)
        weft_facts_add(facts,
                       (WeftFact){_("In span"), weft_span_describe(weft_request_set_get_span(path->set, label.span))});
    if (rival != NULL)
        weft_facts_add(facts,
                       (WeftFact){_("Waits for request"),
                                  weft_text_dup_printable(weft_request_set_get_trace_id(path->set, rival->request))});
}

/* Walks that one instant again, with a walk of its own since any thread may ask. */
static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const WeftPathInquiry *inquiry = ((const PathTimeline *)timeline)->inquiry;
    g_autoptr(WeftPathWalk) walk = weft_path_walk_new(inquiry->experiment);
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(weft_path_walk_get_hosts(walk), row->thread);
    WeftThreadNumber number = weft_thread_id_get_number(row->thread);
    gint64 time_ns = interval.range.start_ns;
    g_autoptr(GArray) chain = weft_path_walk_dup_chain(walk, inquiry->question->legs, time_ns);
    WeftPathStep step;
    WeftInterval state;

    weft_path_walk_start_along(walk, inquiry->question->legs, (WeftRange){time_ns, time_ns + 1});
    if (kernel == NULL || !weft_path_walk_next(walk, &step) || step.thread != row->thread)
        return;
    if (inquiry->question->request != NULL)
        add_span_facts(facts, inquiry->question->request, &step);
    weft_path_step_add_disk_facts(&step, inquiry, facts);
    if (step.other != WEFT_NO_THREAD)
        add_thread_fact(facts, inquiry, step.state == WEFT_PATH_NETWORK ? _("Sent by") : _("CPU held by"), step.other,
                        time_ns);
    if (step.state != WEFT_PATH_RUNNING &&
        weft_history_get_at(kernel->history, kernel->threads[number].folder + WEFT_THREAD_STATE, time_ns, &state)) {
        weft_kernel_facts_add_activity(facts, kernel, state.value);
        weft_kernel_facts_add_scheduling(facts, kernel, number, state);
    }
    if (chain->len > 1)
        add_thread_fact(facts, inquiry, _("Holds up"), g_array_index(chain, WeftThreadId, chain->len - 2), time_ns);
    weft_kernel_facts_add_identity(facts, kernel, number, time_ns);
}

static void
add_arrow(const PathTimeline *self, GArray *arrows, const WeftLink *first, const WeftLink *last)
{
    WeftArrow arrow = {first->time_ns, get_member(self, first->detail)->row, get_member(self, last->to)->row,
                       WEFT_ARROW_WAKE_UP};

    if (arrow.from_row != arrow.to_row)
        g_array_append_val(arrows, arrow);
}

/* All the moves within a pixel make one arrow, from where the path was to where it goes on. They are the path itself,
 * so it does not matter which thread has the focus. */
static void
add_arrows(const WeftTimeline *timeline, const WeftPixelGrid *grid, G_GNUC_UNUSED WeftThreadId thread,
           G_GNUC_UNUSED guint limit, GArray *arrows)
{
    const PathTimeline *self = (const PathTimeline *)timeline;
    const WeftLinks *links = self->results != NULL ? weft_results_get_links(self->results) : NULL;
    g_autoptr(GArray) firsts = g_array_new(FALSE, FALSE, sizeof(WeftLink));
    WeftLinkQuery all = {WEFT_LINK_FROM};

    if (links != NULL)
        weft_links_collect_per_pixel(links, all, grid, firsts);
    for (guint i = 0; i < firsts->len; i++) {
        const WeftLink *first = &g_array_index(firsts, WeftLink, i);
        WeftRange rest = {first->time_ns, grid->edges_ns[weft_pixel_grid_find_edge(grid, first->time_ns + 1)]};

        add_arrow(self, arrows, first, weft_links_find_last(links, all, rest));
    }
}

static void
clear(WeftTimeline *timeline)
{
    PathTimeline *self = (PathTimeline *)timeline;

    g_array_unref(self->members);
    g_clear_pointer(&self->results, weft_results_unref);
    weft_path_inquiry_free(self->inquiry);
}

static const WeftTimelineClass class = {clear, add_facts, get_caption, .add_arrows = add_arrows};

WeftThreadId
weft_path_timeline_get_thread(const WeftTimeline *timeline)
{
    const WeftPathInquiry *inquiry = ((const PathTimeline *)timeline)->inquiry;

    for (guint i = 0; i < inquiry->question->legs->len; i++) {
        WeftThreadId thread = g_array_index(inquiry->question->legs, WeftPathLeg, i).thread;

        if (thread != WEFT_NO_THREAD && weft_path_inquiry_get_opaque(inquiry, thread) == NULL)
            return thread;
    }
    return WEFT_NO_THREAD;
}

guint
weft_path_timeline_find_main_row(const WeftTimeline *timeline)
{
    const PathTimeline *self = (const PathTimeline *)timeline;

    if (timeline->class != &class || timeline->rows->len == 0)
        return WEFT_NO_ROW;

    const Member *most = get_member(self, 0);

    for (guint i = 1; i < self->members->len; i++)
        most = get_member(self, i)->total_ns > most->total_ns ? get_member(self, i) : most;
    return most->row;
}

WeftTimeline *
weft_path_build_timeline(const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftAttributeType *const legend[] = {&types[OF_THREAD], NULL};
    static const WeftAttributeType *const legend_with_spans[] = {&types[OF_THREAD], &types[OF_SPAN], NULL};
    PathTimeline *self = (PathTimeline *)weft_timeline_new(&class, sizeof *self);
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("a critical path"), &schema, &error);

    self->inquiry = weft_path_inquiry_new(output, experiment, (WeftRange){-WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS});
    self->members = g_array_new(FALSE, FALSE, sizeof(Member));
    self->base.lies_over = self->inquiry->question->lies_over_threads ? "control-flow" : NULL;
    if (scratch != NULL && write_steps(self, scratch->out, &error))
        self->results = weft_results_writer_finish(scratch->out, &error);
    if (self->results != NULL)
        add_rows(self);
    else
        g_warning("%s", error->message);
    self->base.legend = !self->has_type[OF_SPAN] ? legend : legend_with_spans + (self->has_type[OF_THREAD] ? 0 : 1);
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}
