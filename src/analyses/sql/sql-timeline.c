#include "sql-timeline.h"

#include "answers.h"
#include "errors.h"
#include "history-writer.h"
#include "order.h"
#include "output-settings.h"
#include "scratch-results.h"
#include "sql-query.h"
#include "units.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_SPANS 10000000
#define MAX_LANES 100000
#define MAX_LANES_A_TRACK 1000
#define SPANS_PER_FLUSH 65536

/* The window builds it while it opens a workspace, which a query without an end must not prevent. */
#define MAX_SECONDS 60

enum {
    RECORD_N_TIMELESS
};

static const WeftOutputParameter query_parameter = {
    {WEFT_SQL_QUERY_KEY, N_("The rows of this SQL query")}, .is_needed = TRUE, .placeholder = "SQL"};

typedef struct {
    WeftRange range;
    guint32 label; /* among the results' strings */
    guint32 track; /* numbered as they first come */
} Span;

/* A row of the timeline. Spans of a track that overlap take several. */
typedef struct {
    WeftAttribute attribute;
    gint64 end_ns;
} Lane;

typedef struct {
    WeftTimeline base;
    WeftResults *results;
} Timeline;

static int
find_column(const WeftTableColumn *columns, guint n_columns, const char *const *names)
{
    for (; *names != NULL; names++) {
        for (guint i = 0; i < n_columns; i++) {
            if (g_ascii_strcasecmp(columns[i].name, *names) == 0)
                return (int)i;
        }
    }
    return -1;
}

WeftSpanColumns
weft_span_columns_find(const WeftTableColumn *columns, guint n_columns)
{
#define FIND(...) find_column(columns, n_columns, (const char *[]){__VA_ARGS__, NULL})
    return (WeftSpanColumns){FIND("start_ns", "time_ns", "start"), FIND("end_ns", "end"),
                             FIND("duration_ns", "duration", "dur"), FIND("label", "name", "value"),
                             FIND("track", "path", "tid", "cpu")};
#undef FIND
}

static gboolean
read_time(const WeftTableColumn *columns, const WeftTableCell *cells, int column, gint64 *time_ns)
{
    if (column < 0 || cells[column].is_null || columns[column].kind == WEFT_COLUMN_TEXT)
        return FALSE;
    if (!weft_column_kind_is_real(columns[column].kind))
        *time_ns = cells[column].integer;
    else
        *time_ns = fabs(cells[column].real) < (double)WEFT_MAX_TIME_NS ? llround(cells[column].real) : G_MAXINT64;
    return *time_ns > -WEFT_MAX_TIME_NS && *time_ns < WEFT_MAX_TIME_NS;
}

gboolean
weft_span_columns_read(WeftSpanColumns self, const WeftTableColumn *columns, const WeftTableCell *cells,
                       WeftRange *span)
{
    gint64 duration_ns = 0;

    if (!read_time(columns, cells, self.start, &span->start_ns))
        return FALSE;
    if ((self.duration < 0 && self.end < 0) || read_time(columns, cells, self.duration, &duration_ns))
        span->end_ns = span->start_ns + duration_ns;
    else if (!read_time(columns, cells, self.end, &span->end_ns))
        return FALSE;
    return span->end_ns >= span->start_ns && span->end_ns < WEFT_MAX_TIME_NS;
}

/* A number is shown after its column's name, as in "tid 42", if @names_numbers. */
static guint32
intern_cell(WeftStringPool *pool, const WeftTableColumn *columns, const WeftTableCell *cells, int column,
            gboolean names_numbers)
{
    if (column < 0 || cells[column].is_null)
        return 0;
    if (columns[column].kind == WEFT_COLUMN_TEXT)
        return weft_string_pool_add(pool, cells[column].text, strlen(cells[column].text));

    g_autoptr(GString) text = g_string_new(NULL);

    if (names_numbers)
        g_string_printf(text, "%s ", columns[column].name);
    if (weft_column_kind_is_real(columns[column].kind))
        weft_append_real(text, cells[column].real, FALSE);
    else
        g_string_append_printf(text, "%" G_GINT64_FORMAT, cells[column].integer);
    return weft_string_pool_add(pool, text->str, text->len);
}

static gboolean
fail_as_too_many(const char *format, guint most, GError **error)
{
    g_autoptr(GString) message = g_string_new(format);
    g_autofree char *count = weft_format_count(most);

    g_string_replace(message, "%s", count, 1);
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, message->str);
    return FALSE;
}

static gboolean
read_spans(WeftSqlQuery *query, WeftResultsWriter *out, WeftStringPool *tracks, GArray *spans, GError **error)
{
    guint n_columns;
    const WeftTableColumn *columns = weft_sql_query_get_columns(query, &n_columns);
    WeftSpanColumns roles = weft_span_columns_find(columns, n_columns);
    const WeftTableCell *cells;
    guint64 n_timeless = 0;

    if (roles.start < 0) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                            _("a timeline needs the column start_ns, with duration_ns or end_ns"));
        return FALSE;
    }
    while (weft_sql_query_step(query, &cells, error)) {
        Span span;

        if (cells == NULL) {
            weft_results_writer_set_records(out, RECORD_N_TIMELESS, (const guint8 *)&n_timeless, sizeof n_timeless);
            return TRUE;
        }
        if (!weft_span_columns_read(roles, columns, cells, &span.range)) {
            n_timeless++;
            continue;
        }
        span.range.end_ns = MAX(span.range.end_ns, span.range.start_ns + 1);
        span.label = intern_cell(weft_results_writer_get_strings(out), columns, cells, roles.label, FALSE);
        span.track = intern_cell(tracks, columns, cells, roles.track, TRUE);
        if (g_array_append_val(spans, span)->len > MAX_SPANS)
            return fail_as_too_many(_("a timeline takes up to %s rows of a query"), MAX_SPANS, error);
    }
    return FALSE;
}

/* The longer first, so that what nests in a span comes under it. */
static int
compare_spans(gconstpointer first, gconstpointer second)
{
    const Span *a = first, *b = second;

    if (a->track != b->track)
        return WEFT_COMPARE(a->track, b->track);
    if (a->range.start_ns != b->range.start_ns)
        return WEFT_COMPARE(a->range.start_ns, b->range.start_ns);
    return WEFT_COMPARE(b->range.end_ns, a->range.end_ns);
}

/* The first lane of a track has its name, and the others are its children. */
static Lane *
find_lane(WeftHistoryWriter *history, GArray *lanes, const Span *span, const char *track)
{
    for (guint i = 0; i < lanes->len; i++) {
        if (g_array_index(lanes, Lane, i).end_ns <= span->range.start_ns)
            return &g_array_index(lanes, Lane, i);
    }

    Lane lane = {lanes->len == 0 ? weft_history_writer_add_data(history, WEFT_ATTRIBUTE_ROOT, track)
                                 : weft_history_writer_add_data(history, g_array_index(lanes, Lane, 0).attribute, "")};

    return &g_array_index(g_array_append_val(lanes, lane), Lane, lanes->len - 1);
}

static gboolean
write_spans(WeftResultsWriter *out, const WeftStringPool *tracks, const GArray *spans, GError **error)
{
    WeftHistoryWriter *history = weft_results_writer_get_history(out);
    g_autoptr(GArray) lanes = g_array_new(FALSE, FALSE, sizeof(Lane));

    for (guint i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        Lane *lane = find_lane(history, lanes, span, weft_string_pool_get(tracks, span->track));

        if (lanes->len > MAX_LANES_A_TRACK)
            return fail_as_too_many(_("more than %s rows overlap; a column called track would part them"),
                                    MAX_LANES_A_TRACK, error);
        if (lane->attribute > MAX_LANES)
            return fail_as_too_many(_("a timeline takes up to %s tracks of a query"), MAX_LANES, error);
        lane->end_ns = span->range.end_ns;
        weft_history_writer_put(history, lane->attribute, span->range.start_ns, weft_datum_string(span->label));
        weft_history_writer_put(history, lane->attribute, span->range.end_ns, weft_datum_null());
        if (i + 1 == spans->len || span[1].track != span->track) {
            for (lane = (Lane *)lanes->data; lane < (Lane *)lanes->data + lanes->len; lane++)
                weft_history_writer_close(history, lane->attribute, lane->end_ns);
            g_array_set_size(lanes, 0);
        }
        if (i % SPANS_PER_FLUSH == 0 && !weft_results_writer_flush(out, error))
            return FALSE;
    }
    return TRUE;
}

static WeftResults *
run_query(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    static const WeftSchema schema = {0};
    WeftSqlRequest request = {weft_output_get_setting(output, &query_parameter),
                              experiment,
                              weft_experiment_get_range(experiment),
                              output->settings,
                              output->cancellable,
                              MAX_SECONDS};
    g_autoptr(WeftSqlQuery) query = weft_sql_query_new(&request, &(WeftFilterSpan){0}, error);
    g_autoptr(WeftScratchResults) scratch = query != NULL ? weft_scratch_results_new(output->id, &schema, error) : NULL;
    g_autoptr(WeftStringPool) tracks = weft_string_pool_new();
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));

    if (scratch == NULL || !read_spans(query, scratch->out, tracks, spans, error))
        return NULL;
    g_array_sort(spans, compare_spans);
    return write_spans(scratch->out, tracks, spans, error) ? weft_results_writer_finish(scratch->out, error) : NULL;
}

static WeftResults *
dup_results(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autofree char *question = g_strconcat("sql ", weft_output_get_setting(output, &query_parameter), NULL);
    WeftResults *results = weft_answers_dup(weft_experiment_get_answers(experiment), question);

    if (results == NULL && (results = run_query(output, experiment, error)) != NULL)
        weft_answers_keep(weft_experiment_get_answers(experiment), question, results);
    return results;
}

static gboolean
check_settings(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftResults) results = dup_results(output, experiment, error);

    return results != NULL;
}

static void
add_warnings(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings)
{
    g_autoptr(WeftResults) results = dup_results(output, experiment, NULL);
    gsize size;
    guint64 count = results != NULL ? *(const guint64 *)weft_results_get_records(results, RECORD_N_TIMELESS, &size) : 0;
    g_autofree char *number = weft_format_count(count);

    if (count > 0)
        g_ptr_array_add(warnings, g_strdup_printf(_("Rows that lack a start or a duration are left out: %s"), number));
}

static void
clear_timeline(WeftTimeline *base)
{
    g_clear_pointer(&((Timeline *)base)->results, weft_results_unref);
}

static WeftSwatch
get_swatch(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    g_autofree char *label = weft_timeline_dup_value_text(timeline, row, interval);

    return (WeftSwatch){g_str_hash(label), interval.value != WEFT_STATE_NONE ? WEFT_OPAQUE : 0, .is_keyed = TRUE};
}

static void
add_facts(G_GNUC_UNUSED const WeftTimeline *timeline, G_GNUC_UNUSED const WeftRow *row,
          G_GNUC_UNUSED WeftInterval interval, G_GNUC_UNUSED GArray *facts)
{
}

static WeftTimeline *
build_timeline(const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {clear_timeline, add_facts, .get_swatch = get_swatch,
                                            .dup_label = weft_timeline_dup_value_text};
    Timeline *self = (Timeline *)weft_timeline_new(&class, sizeof *self);

    self->results = dup_results(output, experiment, NULL);

    const WeftHistory *history = self->results != NULL ? weft_results_get_history(self->results) : NULL;

    /* Attributes come in the order of their rows, after the root. */
    for (WeftAttribute at = 1; history != NULL && at < weft_history_get_n_attributes(history); at++) {
        WeftAttribute parent = weft_history_get_parent(history, at);
        const char *name = weft_history_get_name(history, at);

        weft_timeline_add_row(&self->base,
                              (WeftRow){
                                  .key = at,
                                  .name = *name == '\0' && parent == WEFT_ATTRIBUTE_ROOT ? _("Rows") : name,
                                  .parent = parent == WEFT_ATTRIBUTE_ROOT ? WEFT_NO_ROW : parent - 1,
                                  .history = history,
                                  .attribute = at,
                                  .style = WEFT_ROW_LABELLED_VALUES,
                              });
    }
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}

const WeftOutput weft_sql_timeline_output = {
    .id = "sql",
    .title = N_("SQL Timeline"),
    .description = N_("The rows of a query that have a start and a duration"),
    .kind = WEFT_OUTPUT_TIMELINE,
    .is_on_request = TRUE,
    .build_timeline = build_timeline,
    .family = "sql",
    .parameters = WEFT_PARAMETERS(&query_parameter),
    .prompt = N_("Run a query on the drawer’s SQL page, and press Timeline"),
    .check_settings = check_settings,
    .add_warnings = add_warnings,
};

void
weft_sql_timeline_add_analyses(const WeftOutput *output, GHashTable *settings, const WeftCatalog *catalog,
                               GPtrArray *analyses)
{
    const char *text = settings != NULL ? g_hash_table_lookup(settings, WEFT_SQL_QUERY_KEY) : NULL;

    if (output->parameters == weft_sql_timeline_output.parameters && text != NULL)
        weft_sql_add_analyses(text, catalog, analyses);
}
