/* Requests and spans as segments. They are worked out once an experiment, since they need all its hosts at once. */
#include "answers.h"
#include "machines/machines.h"
#include "network/packets.h"
#include "request-outputs.h"
#include "request-path.h"
#include "scratch-results.h"
#include "segment-set.h"
#include "segments-writer.h"

#include <glib/gi18n.h>

/* A thread that holds a request up for less than a hundredth of its time is not worth naming. */
#define LEAST_BLOCKER_PART 100

enum {
    REQUEST_CAUSE,
    REQUEST_SPAN,
    REQUEST_COSTS,
    REQUEST_WAITED = REQUEST_COSTS + WEFT_N_COSTS,
    REQUEST_BLOCKER_NAME,
    REQUEST_BLOCKER_TID,
    REQUEST_BLOCKER_HOST,
    REQUEST_RIVAL,
    REQUEST_TRACE_ID,
    REQUEST_SERVICE,
    REQUEST_N_SPANS,
    REQUEST_FAILED,
    REQUEST_INCOMPLETE,
    N_REQUEST_FIELDS,
};

static const WeftTableColumn request_fields[N_REQUEST_FIELDS] = {
    [REQUEST_CAUSE] = {"cause", N_("Mostly"), WEFT_COLUMN_TEXT},
    [REQUEST_SPAN] = {"span", N_("In span"), WEFT_COLUMN_TEXT},
    [REQUEST_COSTS + WEFT_COST_RUNNING] = {"running_ns", N_("Running"), WEFT_COLUMN_DURATION},
    [REQUEST_COSTS + WEFT_COST_PREEMPTED] = {"preempted_ns", N_("Preempted"), WEFT_COLUMN_DURATION},
    [REQUEST_COSTS + WEFT_COST_LOCK] = {"lock_ns", N_("Lock"), WEFT_COLUMN_DURATION},
    [REQUEST_COSTS + WEFT_COST_DISK] = {"disk_ns", N_("Disk"), WEFT_COLUMN_DURATION},
    [REQUEST_COSTS + WEFT_COST_NETWORK] = {"network_ns", N_("Network"), WEFT_COLUMN_DURATION},
    [REQUEST_COSTS + WEFT_COST_TIMER] = {"timer_ns", N_("Timer"), WEFT_COLUMN_DURATION},
    [REQUEST_COSTS + WEFT_COST_OTHER] = {"other_ns", N_("Other"), WEFT_COLUMN_DURATION},
    [REQUEST_WAITED] = {"waited_ns", N_("Waited"), WEFT_COLUMN_DURATION},
    [REQUEST_BLOCKER_NAME] = {"waited_for_name", N_("For thread"), WEFT_COLUMN_TEXT},
    [REQUEST_BLOCKER_TID] = {"waited_for_tid", N_("Its TID"), WEFT_COLUMN_ID},
    [REQUEST_BLOCKER_HOST] = {"waited_for_host", N_("Its host"), WEFT_COLUMN_TEXT},
    [REQUEST_RIVAL] = {"waited_for_trace_id", N_("Its request"), WEFT_COLUMN_TEXT},
    [REQUEST_TRACE_ID] = {"trace_id", N_("Trace ID"), WEFT_COLUMN_TEXT},
    [REQUEST_SERVICE] = {"service", N_("Service"), WEFT_COLUMN_TEXT},
    [REQUEST_N_SPANS] = {"spans", N_("Spans"), WEFT_COLUMN_COUNT},
    [REQUEST_FAILED] = {"failed", N_("Failed"), WEFT_COLUMN_FLAG},
    [REQUEST_INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

enum {
    SPAN_SERVICE,
    SPAN_CRITICAL,
    SPAN_KIND,
    SPAN_HOST,
    SPAN_TID,
    SPAN_TRACE_ID,
    SPAN_ID,
    SPAN_PARENT_ID,
    SPAN_FAILED,
    SPAN_INCOMPLETE,
    N_SPAN_FIELDS,
};

static const WeftTableColumn span_fields[N_SPAN_FIELDS] = {
    [SPAN_SERVICE] = {"service", N_("Service"), WEFT_COLUMN_TEXT},
    [SPAN_CRITICAL] = {"critical_ns", N_("On the critical path"), WEFT_COLUMN_DURATION},
    [SPAN_KIND] = {"kind", N_("Kind"), WEFT_COLUMN_TEXT},
    [SPAN_HOST] = {"host", N_("Host"), WEFT_COLUMN_TEXT},
    [SPAN_TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [SPAN_TRACE_ID] = {"trace_id", N_("Trace ID"), WEFT_COLUMN_TEXT},
    [SPAN_ID] = {"span_id", N_("Span ID"), WEFT_COLUMN_TEXT},
    [SPAN_PARENT_ID] = {"parent_span_id", N_("Parent"), WEFT_COLUMN_TEXT},
    [SPAN_FAILED] = {"failed", N_("Failed"), WEFT_COLUMN_FLAG},
    [SPAN_INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

typedef struct {
    const WeftRequestSet *set;
    WeftPathWalk *walk;
    WeftSegmentsWriter *segments;
    WeftStringPool *strings;
    GArray *row_keys;
} Writer;

typedef struct {
    WeftMemoClass memo;
    const WeftTableColumn *fields;
    guint n_fields;
    void (*write)(Writer *self, const WeftRequestPath *path);
} Kind;

static void
add_segment(Writer *self, WeftRange range, const WeftSpan *span)
{
    const char *name = weft_span_get_text(span, name);
    guint64 key = weft_span_get_row_key(span);

    weft_segments_writer_add(self->segments, range, weft_string_pool_add(self->strings, name, strlen(name)));
    g_array_append_val(self->row_keys, key);
}

static void
set_text(Writer *self, guint field, const char *text)
{
    if (*text != '\0')
        weft_segments_writer_set(self->segments, field,
                                 weft_datum_string(weft_string_pool_add(self->strings, text, strlen(text))));
}

static void
set_number(Writer *self, guint field, gint64 number)
{
    weft_segments_writer_set(self->segments, field, weft_datum_long(number));
}

static guint32
get_rival(const WeftRequestSet *set, const WeftRequestPart *part)
{
    return part->label.rival != WEFT_NO_SPAN ? weft_request_set_get_span(set, part->label.rival)->request
                                             : WEFT_NO_SPAN;
}

/* The blocker of the largest part that has one, with all its parts in which it works on the same request. */
static void
write_blocker(Writer *self, const GArray *parts, gint64 total_ns)
{
    const WeftRequestPart *chief = NULL;
    gint64 waited_ns = 0;

    for (guint i = 0; i < parts->len; i++) {
        const WeftRequestPart *part = &g_array_index(parts, WeftRequestPart, i);

        if (chief == NULL && part->label.blocker != WEFT_NO_THREAD)
            chief = part;
        if (chief != NULL && part->label.blocker == chief->label.blocker &&
            get_rival(self->set, part) == get_rival(self->set, chief))
            waited_ns += part->total_ns;
    }
    if (chief == NULL || waited_ns < total_ns / LEAST_BLOCKER_PART)
        return;

    const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->set->kernels, chief->label.blocker);
    WeftThreadNumber number = weft_thread_id_get_number(chief->label.blocker);

    set_number(self, REQUEST_WAITED, waited_ns);
    set_text(self, REQUEST_BLOCKER_NAME,
             weft_kernel_results_get_name_at(kernel, number, chief->longest.range.end_ns - 1));
    set_number(self, REQUEST_BLOCKER_TID, kernel->threads[number].tid);
    set_text(self, REQUEST_BLOCKER_HOST, weft_experiment_get_host(self->set->experiment, kernel->host)->name);
    if (chief->label.rival != WEFT_NO_SPAN)
        set_text(self, REQUEST_RIVAL, weft_request_set_get_trace_id(self->set, get_rival(self->set, chief)));
}

static void
write_costs(Writer *self, const GArray *parts)
{
    gint64 costs_ns[WEFT_N_COSTS] = {0};
    WeftRequestCost chief = WEFT_COST_OTHER;

    for (guint i = 0; i < parts->len; i++)
        costs_ns[g_array_index(parts, WeftRequestPart, i).label.cost] +=
            g_array_index(parts, WeftRequestPart, i).total_ns;
    for (WeftRequestCost cost = 0; cost < WEFT_N_COSTS; cost++) {
        set_number(self, REQUEST_COSTS + cost, costs_ns[cost]);
        chief = costs_ns[cost] > costs_ns[chief] ? cost : chief;
    }
    set_text(self, REQUEST_CAUSE, weft_request_costs[chief]);
    for (guint i = 0; i < parts->len; i++) {
        WeftStepLabel label = g_array_index(parts, WeftRequestPart, i).label;

        if (label.cost == chief && label.span != WEFT_NO_SPAN) {
            set_text(self, REQUEST_SPAN, weft_span_get_text(weft_request_set_get_span(self->set, label.span), name));
            return;
        }
    }
}

static void
write_request(Writer *self, const WeftRequestPath *path)
{
    const WeftRequest *request = weft_request_set_get_request(self->set, path->request);
    const WeftSpan *root = weft_request_set_get_span(self->set, request->root);
    g_autoptr(GArray) parts = weft_request_path_dup_parts(path, self->walk, path->range);
    guint flags = 0;

    for (guint32 i = 0; i < request->n_spans; i++)
        flags |= weft_request_set_get_span(self->set, request->first_span + i)->flags;
    add_segment(self, request->range, root);
    write_costs(self, parts);
    write_blocker(self, parts, weft_range_length(path->range));
    set_text(self, REQUEST_TRACE_ID, weft_span_get_text(root, trace_id_text));
    set_text(self, REQUEST_SERVICE, weft_span_get_text(root, service));
    set_number(self, REQUEST_N_SPANS, request->n_spans);
    set_number(self, REQUEST_FAILED, (flags & WEFT_SPAN_HAS_FAILED) != 0);
    set_number(self, REQUEST_INCOMPLETE, (root->flags & WEFT_SPAN_IS_UNENDED) != 0);
}

static void
write_spans(Writer *self, const WeftRequestPath *path)
{
    const WeftRequest *request = weft_request_set_get_request(self->set, path->request);
    g_autofree gint64 *critical_ns = weft_request_path_dup_shares(path);

    for (guint32 i = 0; i < request->n_spans; i++) {
        const WeftSpan *span = weft_request_set_get_span(self->set, request->first_span + i);
        const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->set->kernels, span->thread);

        add_segment(self, span->range, span);
        set_text(self, SPAN_SERVICE, weft_span_get_text(span, service));
        set_number(self, SPAN_CRITICAL, critical_ns[i]);
        set_text(self, SPAN_KIND, weft_span_kinds[span->record->kind]);
        set_text(self, SPAN_HOST, weft_request_set_get_host_name(self->set, span));
        if (kernel != NULL)
            set_number(self, SPAN_TID, kernel->threads[weft_thread_id_get_number(span->thread)].tid);
        set_text(self, SPAN_TRACE_ID, weft_request_set_get_trace_id(self->set, path->request));
        set_text(self, SPAN_ID, weft_span_get_text(span, id_text));
        if (span->parent != WEFT_NO_SPAN)
            set_text(self, SPAN_PARENT_ID,
                     weft_span_get_text(weft_request_set_get_span(self->set, span->parent), id_text));
        set_number(self, SPAN_FAILED, (span->flags & WEFT_SPAN_HAS_FAILED) != 0);
        set_number(self, SPAN_INCOMPLETE, (span->flags & WEFT_SPAN_IS_UNENDED) != 0);
    }
}

static WeftResults *
write_all(const Kind *kind, WeftExperiment *experiment, GArray *row_keys, GCancellable *cancellable, GError **error)
{
    static const WeftSchema schema = {0};
    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("a table of requests"), &schema, error);
    g_autoptr(WeftPathWalk) walk = weft_path_walk_new(experiment);

    if (scratch == NULL)
        return NULL;

    Writer self = {weft_request_set_of(experiment), walk, weft_results_writer_get_segments(scratch->out),
                   weft_results_writer_get_strings(scratch->out), row_keys};

    for (guint i = 0; i < kind->n_fields; i++)
        weft_segments_writer_add_field(self.segments, kind->fields[i].name);
    for (guint32 i = 0; i < self.set->requests->len; i++) {
        g_autoptr(WeftRequestPath) path = weft_request_path_new(self.set, i, WEFT_NO_SPAN);

        kind->write(&self, path);
        if (g_cancellable_set_error_if_cancelled(cancellable, error) || !weft_results_writer_flush(scratch->out, error))
            return NULL;
    }
    return weft_results_writer_finish(scratch->out, error);
}

static WeftSegmentSet *
dup_segments(const Kind *kind, const WeftOutput *output, WeftExperiment *experiment)
{
    WeftAnswers *answers = weft_experiment_get_answers(experiment);
    WeftSegmentSet *set = weft_answers_get_memo(answers, &kind->memo);
    g_autoptr(GError) error = NULL;

    if (set != NULL)
        return weft_segment_set_ref(set);
    set = weft_segment_set_new();
    set->fields = kind->fields;
    set->n_fields = kind->n_fields;
    set->row_keys = g_array_new(FALSE, FALSE, sizeof(guint64));

    g_autoptr(WeftResults) results = write_all(kind, experiment, set->row_keys, output->cancellable, &error);

    if (results == NULL) {
        if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
            g_warning("%s", error->message);
        return set;
    }
    weft_segment_set_add(set, results, "");
    return weft_segment_set_ref(weft_answers_take_memo(answers, &kind->memo, set));
}

static WeftSegmentSet *
dup_requests(const WeftOutput *output, WeftExperiment *experiment)
{
    static const Kind kind = {
        {(GDestroyNotify)weft_segment_set_unref}, request_fields, N_REQUEST_FIELDS, write_request};

    return dup_segments(&kind, output, experiment);
}

static WeftSegmentSet *
dup_spans(const WeftOutput *output, WeftExperiment *experiment)
{
    static const Kind kind = {{(GDestroyNotify)weft_segment_set_unref}, span_fields, N_SPAN_FIELDS, write_spans};

    return dup_segments(&kind, output, experiment);
}

static void
add_warnings(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings)
{
    const WeftRequestSet *set = weft_request_set_of(experiment);

    weft_request_set_add_warnings(set, 0, set->spans->len, warnings);
}

const WeftOutput weft_requests_output = {
    .id = "requests",
    .title = N_("Requests"),
    .description = N_("Each request, with where the time of its critical path went"),
    .analyses = WEFT_ANALYSES(&weft_span_analysis),
    .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES, &weft_packet_analysis),
    .dup_segments = dup_requests,
    .add_warnings = add_warnings,
};

const WeftOutput weft_span_table_output = {
    .id = "spans",
    .title = N_("Spans"),
    .description = N_("Each span of each request"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_span_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .dup_segments = dup_spans,
};
