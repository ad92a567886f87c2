#include "commands.h"

#include "console.h"
#include "event-text.h"
#include "query.h"
#include "text.h"
#include "usage.h"

#include <fnmatch.h>
#include <glib/gi18n.h>
#include <math.h>

enum {
    PATH,
    START,
    END,
    DURATION,
    VALUE,
    CAUSE_TIME,
    CAUSE_EVENT,
    CAUSE_PLACE,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [PATH] = {"path", N_("Path"), WEFT_COLUMN_TEXT},
    [START] = {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
    [END] = {"end_ns", N_("End"), WEFT_COLUMN_TIME},
    [DURATION] = {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
    [VALUE] = {"value", N_("Value"), WEFT_COLUMN_TEXT},
    [CAUSE_TIME] = {"cause_time_ns", N_("Set At"), WEFT_COLUMN_TIME},
    [CAUSE_EVENT] = {"cause_event", N_("By Event"), WEFT_COLUMN_TEXT},
    [CAUSE_PLACE] = {"cause_place", N_("In Line"), WEFT_COLUMN_TEXT},
};

typedef struct {
    const WeftQuery *query;
    const char *const *globs; /* or NULL */
    WeftPrinter *printer;
    WeftRowFilter *filter;
    gboolean tells_causes;
    gboolean has_matched;
} Listing;

typedef struct {
    WeftAttribute attribute;
    const char *path;
} Match;

/* A glob also takes all that is below what it matches. */
static gboolean
matches(const char *const *globs, const char *path)
{
    for (const char *const *glob = globs; glob != NULL && *glob != NULL; glob++) {
        if (fnmatch(*glob, path, FNM_LEADING_DIR) == 0)
            return TRUE;
    }
    return globs == NULL;
}

static gboolean
is_number(const WeftHistory *history, WeftAttribute attribute, guint64 value)
{
    WeftValueKind kind = weft_history_get_type(history, attribute)->value_kind;

    if (kind != WEFT_VALUE_DATUM)
        return kind == WEFT_VALUE_INTEGER;

    WeftDatum datum = weft_history_get_datum(history, attribute, value);

    return datum.kind == WEFT_DATUM_DOUBLE ? isfinite(datum.real) : datum.kind != WEFT_DATUM_STRING;
}

/* Returns the text of CAUSE_PLACE. */
static char *
fill_in_cause(const Listing *listing, const WeftHistory *history, WeftAttribute attribute, WeftTableCell *cells)
{
    WeftCauseQuestion question = {listing->query->experiment, 0, attribute, listing->query->range.start_ns};
    const WeftAnalysis *analysis = weft_experiment_find_history(question.experiment, history, &question.part);
    WeftCause cause;
    WeftEvent event;

    cells[CAUSE_TIME] = cells[CAUSE_EVENT] = cells[CAUSE_PLACE] = weft_table_null();
    if (!analysis->find_cause(analysis, &question, &cause, NULL))
        return NULL;

    const WeftTrace *trace = weft_experiment_get_trace(question.experiment, cause.trace);
    g_autoptr(WeftCursor) cursor = weft_cursor_new(trace->store, cause.event);
    char *place = g_strdup_printf("%s:%u:%u", cause.file, cause.line, cause.column);

    weft_cursor_next(cursor, &event);
    cells[CAUSE_TIME] = weft_table_integer(event.time_ns + trace->shift_ns);
    cells[CAUSE_EVENT] = weft_table_text(event.class->name);
    cells[CAUSE_PLACE] = weft_table_text(place);
    return place;
}

/* These return FALSE once no more rows are wanted. */
static gboolean
print_attribute(const Listing *listing, const WeftHistory *history, WeftAttribute attribute, const char *path)
{
    WeftValueKind kind = weft_history_get_type(history, attribute)->value_kind;
    gboolean is_json = listing->query->print.format == WEFT_FORMAT_JSON;
    g_autoptr(GString) words = g_string_new(NULL);
    g_autoptr(GString) value = g_string_new(NULL);
    WeftIntervalIter iter;
    WeftInterval interval;

    weft_interval_iter_init(&iter, history, attribute, listing->query->range);
    while (weft_interval_iter_next(&iter, &interval)) {
        if ((kind == WEFT_VALUE_STATE || kind == WEFT_VALUE_DATUM) && weft_state_of(interval.value) == WEFT_STATE_NONE)
            continue;
        weft_history_append_value(history, attribute, interval.value, g_string_truncate(words, 0));

        WeftTableCell cells[N_COLUMNS] = {
            [PATH] = weft_table_text(path),
            [START] = weft_table_integer(interval.range.start_ns),
            [END] = weft_table_integer(interval.range.end_ns),
            [DURATION] = weft_table_integer(weft_range_length(interval.range)),
            [VALUE] = weft_table_text(words->str),
        };

        if (!weft_row_filter_accepts(listing->filter, cells))
            continue;

        g_autofree char *place = listing->tells_causes ? fill_in_cause(listing, history, attribute, cells) : NULL;

        if (is_json && !is_number(history, attribute, interval.value))
            weft_json_append_string(g_string_truncate(value, 0), words->str);
        else
            weft_text_append_printable(g_string_truncate(value, 0), words->str);
        cells[VALUE].text = value->str;
        if (!weft_printer_add(listing->printer, cells))
            return FALSE;
    }
    return TRUE;
}

static int
compare_paths(gconstpointer a, gconstpointer b)
{
    return strverscmp(((const Match *)a)->path, ((const Match *)b)->path);
}

/* Of Match, in order of path. A glob need not name the host or trace that @prefix puts first. */
static GArray *
find_matches(const WeftHistory *history, const char *const *globs, const char *prefix, GStringChunk *paths)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Match));
    g_autoptr(GString) path = g_string_new(prefix);
    gsize prefix_length = path->len;

    for (WeftAttribute attribute = 0; attribute < weft_history_get_n_attributes(history); attribute++) {
        if (weft_history_get_type(history, attribute) == NULL)
            continue;
        weft_history_append_path(history, attribute, g_string_truncate(path, prefix_length));
        if (matches(globs, path->str) || matches(globs, path->str + prefix_length))
            g_array_append_vals(found, &(Match){attribute, g_string_chunk_insert(paths, path->str)}, 1);
    }
    g_array_sort(found, compare_paths);
    return found;
}

static gboolean
print_part(Listing *listing, const WeftAnalysis *analysis, guint part)
{
    const WeftExperiment *experiment = listing->query->experiment;
    const WeftResults *results = weft_experiment_get_results(experiment, analysis, part);

    if (results == NULL)
        return TRUE;

    const WeftHistory *history = weft_results_get_history(results);
    g_autofree char *folder = g_strconcat(weft_analysis_get_part_name(analysis, experiment, part), "/", NULL);
    g_autoptr(GStringChunk) paths = g_string_chunk_new(1 << 16);
    guint n_named = analysis->scope == WEFT_PER_HOST ? weft_experiment_get_n_hosts(experiment)
                                                     : weft_analysis_count_results(analysis, experiment);
    g_autoptr(GArray) found = find_matches(history, listing->globs, n_named > 1 ? folder : "", paths);

    listing->has_matched |= found->len > 0;
    for (guint i = 0; i < found->len; i++) {
        const Match *match = &g_array_index(found, Match, i);

        if (!print_attribute(listing, history, match->attribute, match->path))
            return FALSE;
    }
    return TRUE;
}

static const WeftAnalysis *
choose_analysis(const WeftCatalog *catalog, const char *typed, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    const WeftAnalysis *const *analyses = weft_catalog_get_analyses(catalog);
    guint index;

    for (guint i = 0; analyses[i] != NULL; i++)
        g_ptr_array_add(names, (char *)analyses[i]->id);
    if (!weft_usage_choose(_("analysis"), typed, (const char *const *)names->pdata, &index, error))
        return NULL;
    return analyses[index];
}

gboolean
weft_command_states(WeftInvocation *invocation, GError **error)
{
    gboolean tells_causes = invocation->values[WEFT_OPTION_WHY] != NULL;
    WeftRowShape shape = {columns, tells_causes ? N_COLUMNS : CAUSE_TIME, .for_people = 1 << DURATION,
                          .verbatim = 1 << VALUE};
    const WeftAnalysis *analyses[] = {choose_analysis(invocation->catalog, weft_invocation_shift(invocation), error),
                                      NULL};

    if (analyses[0] == NULL)
        return FALSE;
    if (tells_causes && (invocation->values[WEFT_OPTION_AT] == NULL || analyses[0]->find_cause == NULL))
        return weft_usage_fail(error, _("--why needs an XML analysis and --at TIME"));

    g_autoptr(WeftQuery) query = weft_query_new(invocation, analyses, error);
    g_autoptr(WeftRowFilter) filter =
        query != NULL ? weft_filter_option_bind(query->filter, WEFT_OPTION_FILTER, columns, CAUSE_TIME, error) : NULL;
    g_autoptr(WeftPrinter) printer =
        filter != NULL ? weft_printer_new(&query->print, &shape, weft_query_get_time_style(query), error) : NULL;
    Listing listing = {query, weft_invocation_get_all(invocation, WEFT_OPTION_PATH), printer, filter, tells_causes};

    if (printer == NULL)
        return FALSE;
    for (guint i = 0;
         i < weft_analysis_count_parts(analyses[0], query->experiment) && print_part(&listing, analyses[0], i); i++)
        continue;
    if (!listing.has_matched && listing.globs != NULL)
        weft_console_warn(_("no attribute matches --path; without it, --at TIME shows those that there are"));
    return weft_row_filter_check(filter, error) && weft_printer_finish(printer, NULL, error);
}
