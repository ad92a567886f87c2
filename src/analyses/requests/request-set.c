#include "request-set.h"

#include "answers.h"
#include "errors.h"
#include "kernel/kernel-results.h"
#include "order.h"
#include "span-tree.h"
#include "synchronization.h"
#include "text.h"

#include <glib/gi18n.h>

#define NO_REPORT G_MAXUINT32

typedef struct {
    WeftSpanReport report;
    guint32 earlier; /* of the same request */
} ChainedReport;

static guint
hash_trace_id(gconstpointer key)
{
    const WeftTraceId *id = key;

    return (guint)((id->low ^ id->high) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32);
}

static gboolean
are_same_trace_id(gconstpointer a, gconstpointer b)
{
    return weft_trace_id_equal(*(const WeftTraceId *)a, *(const WeftTraceId *)b);
}

/* @lasts gets the last of each request's @reports. */
static void
gather_reports(const WeftExperiment *experiment, GArray *reports, GArray *lasts)
{
    g_autoptr(GHashTable) places = g_hash_table_new(hash_trace_id, are_same_trace_id); /* in @lasts, from 1 */

    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_span_analysis, trace);
        WeftRecordList list = results != NULL
                                  ? weft_results_get_list(results, WEFT_SPAN_RECORDS, sizeof(WeftSpanRecord))
                                  : (WeftRecordList){0};

        for (guint64 i = 0; i < list.count; i++) {
            const WeftSpanRecord *record = weft_record_list_get(&list, i);
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, &record->trace_id));

            if (place == 0) {
                place = g_array_append_vals(lasts, &(guint32){NO_REPORT}, 1)->len;
                g_hash_table_insert(places, (gpointer)&record->trace_id, GUINT_TO_POINTER(place));
            }

            guint32 *last = &g_array_index(lasts, guint32, place - 1);
            ChainedReport chained = {{record, weft_results_get_strings(results), trace}, *last};

            *last = g_array_append_val(reports, chained)->len - 1;
        }
    }
}

static void
grow_trees(WeftRequestSet *self)
{
    g_autoptr(GArray) reports = g_array_new(FALSE, FALSE, sizeof(ChainedReport));
    g_autoptr(GArray) lasts = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(WeftSpanReport));
    g_autoptr(WeftSpanPlacer) placer = weft_span_placer_new(self);

    gather_reports(self->experiment, reports, lasts);
    for (guint i = 0; i < lasts->len; i++) {
        g_array_set_size(own, 0);
        for (guint32 at = g_array_index(lasts, guint32, i); at != NO_REPORT;) {
            const ChainedReport *chained = &g_array_index(reports, ChainedReport, at);

            g_array_append_val(own, chained->report);
            at = chained->earlier;
        }

        WeftRequest request = weft_span_tree_grow(own, placer, self->spans);

        g_array_append_val(self->requests, request);
    }
}

static int
compare_starts(gconstpointer one, gconstpointer other)
{
    gint64 a = ((const WeftRequest *)one)->range.start_ns;
    gint64 b = ((const WeftRequest *)other)->range.start_ns;

    return WEFT_COMPARE(a, b);
}

static WeftRequestSet *
request_set_new(const WeftExperiment *experiment)
{
    WeftRequestSet *self = g_new(WeftRequestSet, 1);

    *self =
        (WeftRequestSet){experiment, g_array_new(FALSE, FALSE, sizeof(WeftRequest)),
                         g_array_new(FALSE, FALSE, sizeof(WeftSpan)), .kernels = weft_kernel_results_list(experiment)};
    grow_trees(self);
    g_array_sort(self->requests, compare_starts);
    for (guint32 i = 0; i < self->requests->len; i++) {
        const WeftRequest *request = weft_request_set_get_request(self, i);

        for (guint32 k = 0; k < request->n_spans; k++)
            g_array_index(self->spans, WeftSpan, request->first_span + k).request = i;
    }
    self->tenures = weft_tenures_new(self->spans);
    return self;
}

static void
request_set_free(gpointer data)
{
    WeftRequestSet *self = data;

    g_array_unref(self->requests);
    g_array_unref(self->spans);
    g_array_unref(self->tenures);
    g_array_unref(self->kernels);
    g_free(self);
}

const WeftRequestSet *
weft_request_set_of(WeftExperiment *experiment)
{
    static const WeftMemoClass class = {request_set_free};
    WeftAnswers *answers = weft_experiment_get_answers(experiment);
    const WeftRequestSet *known = weft_answers_get_memo(answers, &class);

    return known != NULL ? known : weft_answers_take_memo(answers, &class, request_set_new(experiment));
}

const char *
weft_request_set_get_host_name(const WeftRequestSet *self, const WeftSpan *span)
{
    return span->host != WEFT_NO_HOST ? weft_experiment_get_host(self->experiment, span->host)->name
                                      : weft_span_get_text(span, host);
}

WeftSpanCells
weft_request_set_name_span(const WeftRequestSet *self, guint32 index)
{
    if (index == WEFT_NO_SPAN)
        return (WeftSpanCells){weft_table_null(), weft_table_null(), weft_table_null(), weft_table_null(),
                               weft_table_null()};

    const WeftSpan *span = weft_request_set_get_span(self, index);

    return (WeftSpanCells){weft_table_text_if_any(weft_span_get_text(span, name)),
                           weft_table_text_if_any(weft_span_get_text(span, service)),
                           weft_table_text_if_any(weft_request_set_get_host_name(self, span)),
                           weft_table_text_if_any(weft_span_get_text(span, id_text)),
                           weft_table_text_if_any(weft_request_set_get_trace_id(self, span->request))};
}

char *
weft_span_describe(const WeftSpan *self)
{
    g_autofree char *name = weft_text_dup_printable(weft_span_get_text(self, name));
    g_autofree char *service = weft_text_dup_printable(weft_span_get_text(self, service));

    /* Translators: a span of a service. */
    return *service != '\0' ? g_strdup_printf(_("“%s” of %s"), name, service) : g_strdup_printf(_("“%s”"), name);
}

gboolean
weft_request_set_find(const WeftRequestSet *self, const char *text, guint32 *request, GError **error)
{
    g_autofree char *wanted = g_strstrip(g_strdup(text));
    WeftTraceId id = weft_trace_id_parse(wanted);
    guint n_found = 0;

    for (guint32 i = 0; i < self->requests->len; i++) {
        const WeftSpan *root = weft_request_set_get_span(self, weft_request_set_get_request(self, i)->root);

        if (weft_trace_id_equal(root->record->trace_id, id)) {
            *request = i;
            return TRUE;
        }
        if (g_ascii_strncasecmp(weft_span_get_text(root, trace_id_text), wanted, strlen(wanted)) == 0) {
            *request = i;
            n_found++;
        }
    }
    if (n_found != 1)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    n_found == 0 ? _("no request has the trace id “%s”; the table “requests” lists them")
                                 : _("several trace ids start with “%s”; the table “requests” lists them"),
                    wanted);
    return n_found == 1;
}

/* The second span with one id is "ID#2". */
gboolean
weft_request_set_find_span(const WeftRequestSet *self, guint32 request, const char *text, guint32 *span, GError **error)
{
    const WeftRequest *about = weft_request_set_get_request(self, request);
    const char *mark = strrchr(text, '#');
    g_autofree char *wanted = g_strstrip(g_strndup(text, mark != NULL ? (gsize)(mark - text) : strlen(text)));
    guint64 id = weft_span_id_parse(wanted);
    guint64 n_left = mark != NULL ? g_ascii_strtoull(mark + 1, NULL, 10) : 1;

    for (*span = about->first_span; *span < about->first_span + about->n_spans; ++*span) {
        if (weft_request_set_get_span(self, *span)->record->id == id && --n_left == 0)
            return TRUE;
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("that request has no span with the id “%s”; the table “spans” lists them"), text);
    return FALSE;
}

static void
warn_of_count(GPtrArray *warnings, const char *format, guint64 count)
{
    g_autofree char *number = weft_format_count(count);
    GString *text = g_string_new(format);

    g_string_replace(text, "%s", number, 1);
    if (count > 0)
        g_ptr_array_add(warnings, g_strdup(text->str));
    g_string_free(text, TRUE);
}

void
weft_request_set_add_warnings(const WeftRequestSet *self, guint32 first, guint32 end, GPtrArray *warnings)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(self->experiment);
    guint64 n_unbound = 0, n_moving = 0, n_skewed = 0, n_early = 0;

    for (guint32 i = first; i < end; i++) {
        const WeftSpan *span = weft_request_set_get_span(self, i);
        const WeftSpan *parent = span->parent != WEFT_NO_SPAN ? weft_request_set_get_span(self, span->parent) : span;
        gboolean is_moving = (span->flags & WEFT_SPAN_CHANGES_THREAD) != 0;

        n_moving += is_moving != FALSE;
        n_unbound += span->thread == WEFT_NO_THREAD && !is_moving && self->kernels->len > 0;
        n_skewed += span->skew_ns != 0;
        n_early += span->host != parent->host && span->range.start_ns < parent->range.start_ns;
    }
    if (self->kernels->len == 0)
        g_ptr_array_add(warnings, g_strdup(_("Spans alone tell which span took the time, but not why. Open them with "
                                             "kernel traces of their hosts.")));
    warn_of_count(warnings,
                  ngettext("%s span is on no thread of a kernel trace, so what kept it is unknown. That takes "
                           "span:begin events, or the kernel's tid in the attribute thread.id.",
                           "%s spans are on no thread of a kernel trace, so what kept them is unknown. That takes "
                           "span:begin events, or the kernel's tid in the attribute thread.id.",
                           n_unbound),
                  n_unbound);
    warn_of_count(warnings,
                  ngettext("%s span ends on another thread than it began on, so what kept it is unknown.",
                           "%s spans end on another thread than they began on, so what kept them is unknown.",
                           n_moving),
                  n_moving);
    warn_of_count(warnings,
                  ngettext("%s span was moved into the call that it serves, since its host's clock is off.",
                           "%s spans were moved into the calls that they serve, since their hosts' clocks are off.",
                           n_skewed),
                  n_skewed);
    if (n_early > 0 && (synchronization == NULL || !synchronization->is_applied))
        g_ptr_array_add(warnings, g_strdup(_("Some spans begin before their parents on other hosts. Synchronize the "
                                             "clocks, or paths that cross hosts will be wrong.")));
}
