/* A row for each span, under that of its parent. */
#include "event.h"
#include "history-writer.h"
#include "kernel/kernel-analysis.h"
#include "output-settings.h"
#include "radix-sort.h"
#include "request-outputs.h"
#include "request-path.h"
#include "row-key.h"
#include "scratch-results.h"
#include "text.h"

#include <glib/gi18n.h>

/* Beyond this many, only the slowest requests have rows. */
#define MAX_ROWS 250000
#define MAX_TOLD_TAGS 40
#define MAX_TAG_BYTES 600

/* The detail of a state is one more than its span. */
enum {
    STATE_SPAN = WEFT_STATE_NONE + 1,
    STATE_FAILED,
    N_STATES
};

static const WeftState states[N_STATES] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [STATE_SPAN] = {"span", N_("Span, coloured by service"), WEFT_LOOK_HOLDER},
    [STATE_FAILED] = {"failed", N_("Failed"), WEFT_LOOK_UNINTERRUPTIBLE},
};

static const WeftAttributeType type = {WEFT_VALUE_STATE, WEFT_SUMMARY_HOLDER, states, N_STATES};
static const WeftSchema schema = {&type, 1};

static const WeftOutputParameter request_parameter = {{WEFT_REQUEST_KEY, N_("Only the request with this trace id")}};

typedef struct {
    guint32 span;
    gint64 critical_ns;
} Member;

typedef struct {
    WeftTimeline base;
    WeftExperiment *experiment;
    const WeftRequestSet *set;
    WeftResults *results; /* NULL if they could not be written */
    GArray *members;      /* one a row */
} SpanTimeline;

guint64
weft_span_get_row_key(const WeftSpan *self)
{
    const WeftSpanRecord *record = self->record;
    const guint64 parts[] = {record->trace_id.high, record->trace_id.low, record->id, record->event, self->trace};

    return weft_row_key_mix(parts, G_N_ELEMENTS(parts));
}

static const Member *
get_member(const SpanTimeline *self, const WeftRow *row)
{
    return &g_array_index(self->members, Member, row - weft_timeline_get_row(&self->base, 0));
}

/* A program's own tracepoints name no service. */
static const char *
get_place(const WeftRequestSet *set, const WeftSpan *span)
{
    const char *service = weft_span_get_text(span, service);

    return *service != '\0' ? service : weft_request_set_get_host_name(set, span);
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, G_GNUC_UNUSED WeftInterval interval)
{
    const SpanTimeline *self = (const SpanTimeline *)timeline;
    const WeftSpan *span = weft_request_set_get_span(self->set, get_member(self, row)->span);

    return (WeftCaption){weft_span_get_text(span, name), g_str_hash(get_place(self->set, span)), span->thread};
}

static void
add_text(GArray *facts, const char *title, const char *text)
{
    if (*text != '\0')
        weft_facts_add(facts, (WeftFact){title, weft_text_dup_printable(text)});
}

static void
add_tags(GArray *facts, const WeftEvent *event, const char *name, const char *title)
{
    const WeftField *field = weft_event_class_find_field(event->class, WEFT_SCOPE_PAYLOAD, name);
    WeftValue tags = {field, event->chunk, event->group, event->row};

    if (field == NULL || field->kind != WEFT_FIELD_ARRAY || field->children->kind != WEFT_FIELD_STRING)
        return;
    for (gsize i = 0; i < MIN(weft_value_get_n_children(&tags), MAX_TOLD_TAGS); i++) {
        WeftValue tag = weft_value_get_child(&tags, i);
        g_autoptr(GString) text = g_string_new(weft_value_get_string(&tag));

        if (text->len > MAX_TAG_BYTES)
            g_string_append(g_string_truncate(text, MAX_TAG_BYTES), "…");
        g_string_replace(text, "=", ": ", 1);
        add_text(facts, i == 0 ? title : "", text->str);
    }
}

static void
add_thread(GArray *facts, const WeftRequestSet *set, const WeftSpan *span)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(set->kernels, span->thread);
    gint64 time_ns = span->range.start_ns;

    if (kernel != NULL)
        weft_facts_add(
            facts,
            (WeftFact){(span->flags & WEFT_SPAN_IS_MARKED) != 0 ? _("Thread") : _("Thread, by its tags"),
                       weft_kernel_results_describe_thread(kernel, weft_thread_id_get_number(span->thread), time_ns),
                       span->thread, time_ns});
    else if ((span->flags & WEFT_SPAN_CHANGES_THREAD) != 0)
        add_text(facts, _("Thread"), _("it ends on another than it began on"));
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, G_GNUC_UNUSED WeftInterval interval, GArray *facts)
{
    const SpanTimeline *self = (const SpanTimeline *)timeline;
    const Member *member = get_member(self, row);
    const WeftSpan *span = weft_request_set_get_span(self->set, member->span);
    g_autoptr(WeftCursor) cursor =
        weft_cursor_new(weft_experiment_get_trace(self->experiment, span->trace)->store, span->record->event);
    WeftEvent event;

    add_text(facts, _("Service"), weft_span_get_text(span, service));
    add_text(facts, _("Host"), weft_request_set_get_host_name(self->set, span));
    add_thread(facts, self->set, span);
    weft_facts_add(facts, (WeftFact){_("On the critical path"), weft_format_duration(member->critical_ns)});
    add_text(facts, _("Trace ID"), weft_request_set_get_trace_id(self->set, span->request));
    add_text(facts, _("Span ID"), weft_span_get_text(span, id_text));
    add_text(facts, _("Kind"), weft_span_kinds[span->record->kind]);
    if (span->skew_ns != 0)
        weft_facts_add(facts, (WeftFact){_("Moved for its clock by"), weft_format_duration(span->skew_ns)});
    if (span->parent == WEFT_NO_SPAN && span->record->parent_id != 0)
        add_text(facts, _("Parent"), _("not in the trace"));
    if (weft_cursor_next(cursor, &event)) {
        add_tags(facts, &event, WEFT_SPAN_ATTRIBUTES, _("Attributes"));
        add_tags(facts, &event, WEFT_SPAN_LOGS, _("Logs"));
        add_tags(facts, &event, WEFT_SPAN_RESOURCE, _("Resource"));
    }
}

static void
clear(WeftTimeline *timeline)
{
    SpanTimeline *self = (SpanTimeline *)timeline;

    g_array_unref(self->members);
    g_clear_pointer(&self->results, weft_results_unref);
    weft_experiment_unref(self->experiment);
}

static const WeftTimelineClass class = {clear, add_facts, get_caption};

GHashTable *
weft_span_timeline_dup_path_settings(const WeftTimeline *timeline, const WeftRow *row)
{
    if (timeline->class != &class)
        return NULL;

    const SpanTimeline *self = (const SpanTimeline *)timeline;
    guint32 index = get_member(self, row)->span;
    const WeftSpan *span = weft_request_set_get_span(self->set, index);
    const WeftRequest *request = weft_request_set_get_request(self->set, span->request);
    GHashTable *settings = weft_output_settings_new();
    const char *id = weft_span_get_text(span, id_text);
    guint place = 1;

    for (guint32 i = request->first_span; i < index; i++)
        place += weft_request_set_get_span(self->set, i)->record->id == span->record->id;
    weft_output_settings_take(settings, WEFT_REQUEST_KEY,
                              g_strdup(weft_request_set_get_trace_id(self->set, span->request)));
    if (index != request->root)
        weft_output_settings_take(settings, WEFT_SPAN_KEY,
                                  place > 1 ? g_strdup_printf("%s#%u", id, place) : g_strdup(id));
    return settings;
}

static void
add_span(SpanTimeline *self, WeftHistoryWriter *history, Member member, guint parent)
{
    const WeftSpan *span = weft_request_set_get_span(self->set, member.span);
    WeftAttribute attribute = weft_history_writer_add(history, WEFT_ATTRIBUTE_ROOT, "span", 0);
    guint state = (span->flags & WEFT_SPAN_HAS_FAILED) != 0 ? STATE_FAILED : STATE_SPAN;
    const char *name = weft_span_get_text(span, name);

    weft_history_writer_set(history, attribute, span->range.start_ns, weft_state_value(state, member.span + 1));
    weft_history_writer_close(history, attribute, MAX(span->range.end_ns, span->range.start_ns + 1));
    g_array_append_val(self->members, member);
    weft_timeline_add_row(&self->base, (WeftRow){
                                           .key = weft_span_get_row_key(span),
                                           .name = *name != '\0' ? name : _("(unnamed)"),
                                           .note = parent == WEFT_NO_ROW ? weft_span_get_text(span, trace_id_text)
                                                                         : get_place(self->set, span),
                                           .parent = parent,
                                           .host = span->host != WEFT_NO_HOST ? span->host : 0,
                                           .attribute = attribute,
                                       });
}

static void
add_tree(SpanTimeline *self, WeftHistoryWriter *history, guint32 root, guint parent, const gint64 *critical_ns)
{
    guint first_row = self->members->len;

    for (guint32 i = 0; i <= weft_request_set_get_span(self->set, root)->n_descendants; i++)
        add_span(self, history, (Member){root + i, critical_ns[i]},
                 i == 0 ? parent : first_row + weft_request_set_get_span(self->set, root + i)->parent - root);
}

/* Further roots go under the one that names the request, so that a request is one row when it is folded. */
static void
add_request(SpanTimeline *self, WeftHistoryWriter *history, guint32 index)
{
    const WeftRequest *request = weft_request_set_get_request(self->set, index);
    g_autoptr(WeftRequestPath) path = weft_request_path_new(self->set, index, WEFT_NO_SPAN);
    g_autofree gint64 *critical_ns = weft_request_path_dup_shares(path);
    guint first_row = self->members->len;

    add_tree(self, history, request->root, WEFT_NO_ROW, critical_ns + (request->root - request->first_span));
    for (guint32 i = 0; i < request->n_spans;
         i += 1 + weft_request_set_get_span(self->set, request->first_span + i)->n_descendants) {
        if (request->first_span + i != request->root)
            add_tree(self, history, request->first_span + i, first_row, critical_ns + i);
    }
}

/* The request that the settings name, or WEFT_NO_SPAN for all. */
static gboolean
find_asked(const WeftOutput *output, WeftExperiment *experiment, guint32 *request, GError **error)
{
    const char *text = weft_output_get_setting(output, &request_parameter);

    *request = WEFT_NO_SPAN;
    return *text == '\0' || weft_request_set_find(weft_request_set_of(experiment), text, request, error);
}

/* A flag a request. */
static gboolean *
choose_requests(const WeftRequestSet *set, guint32 asked)
{
    gboolean *is_chosen = g_new0(gboolean, set->requests->len + 1);
    g_autofree WeftSortItem *items = weft_sort_items_new(set->requests->len);
    guint n_rows = 0;

    if (asked != WEFT_NO_SPAN) {
        is_chosen[asked] = TRUE;
        return is_chosen;
    }
    for (guint32 i = 0; i < set->requests->len; i++)
        items[i] = (WeftSortItem){(guint64)weft_range_length(weft_request_set_get_request(set, i)->range), i};
    weft_radix_sort(items, set->requests->len);
    for (guint i = set->requests->len; i > 0 && n_rows < MAX_ROWS; i--) {
        is_chosen[items[i - 1].tag] = TRUE;
        n_rows += weft_request_set_get_request(set, items[i - 1].tag)->n_spans;
    }
    return is_chosen;
}

static gboolean
add_rows(SpanTimeline *self, guint32 asked, GError **error)
{
    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("a tree of spans"), &schema, error);
    g_autofree gboolean *is_chosen = choose_requests(self->set, asked);

    if (scratch == NULL)
        return FALSE;
    for (guint32 i = 0; i < self->set->requests->len; i++) {
        if (is_chosen[i])
            add_request(self, weft_results_writer_get_history(scratch->out), i);
    }
    self->results = weft_results_writer_finish(scratch->out, error);
    for (guint i = 0; self->results != NULL && i < self->base.rows->len; i++)
        g_array_index(self->base.rows, WeftRow, i).history = weft_results_get_history(self->results);
    return self->results != NULL;
}

static WeftTimeline *
build_timeline(const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftAttributeType *const legend[] = {&type, NULL};
    SpanTimeline *self = (SpanTimeline *)weft_timeline_new(&class, sizeof *self);
    g_autoptr(GError) error = NULL;
    guint32 asked;

    self->base.legend = legend;
    self->base.can_hide_idle_rows = TRUE;
    self->experiment = weft_experiment_ref(experiment);
    self->set = weft_request_set_of(experiment);
    self->members = g_array_new(FALSE, FALSE, sizeof(Member));
    if (!find_asked(output, experiment, &asked, &error) || !add_rows(self, asked, &error))
        g_warning("%s", error->message);
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}

static gboolean
check_settings(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    return find_asked(output, experiment, &(guint32){0}, error);
}

static WeftRange
get_range(const WeftOutput *output, WeftExperiment *experiment)
{
    guint32 asked;

    if (!find_asked(output, experiment, &asked, NULL) || asked == WEFT_NO_SPAN)
        return weft_experiment_get_range(experiment);
    return weft_request_set_get_request(weft_request_set_of(experiment), asked)->range;
}

static void
add_warnings(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings)
{
    if (*weft_output_get_setting(output, &request_parameter) == '\0' &&
        weft_request_set_of(experiment)->spans->len > MAX_ROWS)
        g_ptr_array_add(warnings, g_strdup(_("There are too many spans for a row each, so only the slowest requests "
                                             "are drawn. The tables have them all.")));
}

const WeftOutput weft_spans_output = {
    .id = "spans",
    .title = N_("Spans"),
    .description = N_("The tree of each request's spans"),
    .kind = WEFT_OUTPUT_TIMELINE,
    .analyses = WEFT_ANALYSES(&weft_span_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_timeline = build_timeline,
    .parameters = WEFT_PARAMETERS(&request_parameter),
    .check_settings = check_settings,
    .get_range = get_range,
    .add_warnings = add_warnings,
};
