/* The table of the intervals of an analysis, as `weft states` lists them. */
#include "errors.h"
#include "kernel/kernel-analysis.h"
#include "nearest.h"
#include "virtual-table.h"

#include <glib/gi18n.h>

enum {
    HOST,
    PATH,
    START,
    END,
    DURATION,
    VALUE,
    ANALYSIS, /* an argument goes to the first hidden column */
    TRACE,
    N_COLUMNS
};

static const WeftSqlColumn columns[N_COLUMNS] = {
    [HOST] = {"host", WEFT_COLUMN_TEXT},
    [PATH] = {"path", WEFT_COLUMN_TEXT, WEFT_SQL_ROLE_NAME},
    [START] = {"start_ns", WEFT_COLUMN_TIME, WEFT_SQL_ROLE_START},
    [END] = {"end_ns", WEFT_COLUMN_TIME, WEFT_SQL_ROLE_END},
    [DURATION] = {"duration_ns", WEFT_COLUMN_DURATION},
    [VALUE] = {"value", .is_untyped = TRUE},
    [ANALYSIS] = {"analysis", WEFT_COLUMN_TEXT, WEFT_SQL_ROLE_ARGUMENT},
    [TRACE] = {"trace", WEFT_COLUMN_TEXT, .is_hidden = TRUE},
};

typedef struct {
    const char *path;
    guint part;
    WeftAttribute attribute;
} Entry;

/* The attributes of one analysis that have values. */
typedef struct {
    const WeftAnalysis *analysis;
    GArray *entries;    /* of Entry, in order of path */
    GHashTable *places; /* from a path to the index of its first entry */
    GStringChunk *paths;
} Listing;

typedef struct {
    WeftSqlTable base;
    GPtrArray *listings;
} Table;

typedef struct {
    WeftSqlCursor base;
    const Listing *listing;
    GArray *chosen;      /* of guint: the entries that the wish takes */
    GPtrArray *patterns; /* that they were chosen by alone, or NULL */
    guint n_begun;
    WeftRange range;

    const Entry *entry;
    const WeftResults *results;
    WeftIntervalIter iter;
    WeftInterval interval;
    GString *words;
} Cursor;

static void
listing_free(gpointer data)
{
    Listing *self = data;

    g_array_unref(self->entries);
    g_hash_table_unref(self->places);
    g_string_chunk_free(self->paths);
    g_free(self);
}

static int
compare_paths(gconstpointer a, gconstpointer b)
{
    return strverscmp(((const Entry *)a)->path, ((const Entry *)b)->path);
}

static Listing *
listing_new(const WeftAnalysis *analysis, const WeftExperiment *experiment)
{
    Listing *self = g_new(Listing, 1);
    g_autoptr(GString) path = g_string_new(NULL);

    *self = (Listing){analysis, g_array_new(FALSE, FALSE, sizeof(Entry)), g_hash_table_new(g_str_hash, g_str_equal),
                      g_string_chunk_new(1 << 16)};
    for (guint part = 0; part < weft_analysis_count_parts(analysis, experiment); part++) {
        const WeftResults *results = weft_experiment_get_results(experiment, analysis, part);
        const WeftHistory *history = results != NULL ? weft_results_get_history(results) : NULL;

        for (WeftAttribute at = 0; history != NULL && at < weft_history_get_n_attributes(history); at++) {
            if (weft_history_get_type(history, at) == NULL)
                continue;
            weft_history_append_path(history, at, g_string_truncate(path, 0));
            g_array_append_vals(self->entries, &(Entry){g_string_chunk_insert(self->paths, path->str), part, at}, 1);
        }
    }
    g_array_sort(self->entries, compare_paths);
    for (guint i = self->entries->len; i-- > 0;)
        g_hash_table_insert(self->places, (char *)g_array_index(self->entries, Entry, i).path, GUINT_TO_POINTER(i));
    return self;
}

static const Listing *
find_listing(Table *self, const char *id, GError **error)
{
    for (guint i = 0; i < self->listings->len; i++) {
        if (g_str_equal(((const Listing *)self->listings->pdata[i])->analysis->id, id))
            return self->listings->pdata[i];
    }

    const WeftExperiment *experiment = self->base.context->request.experiment;
    const WeftCatalog *catalog = weft_experiment_get_catalog(experiment);
    const WeftAnalysis *analysis = weft_catalog_find_analysis(catalog, id);

    if (analysis == NULL) {
        WeftNearest nearest = {id};

        for (const WeftAnalysis *const *each = weft_catalog_get_analyses(catalog); *each != NULL; each++)
            weft_nearest_offer(&nearest, (*each)->id);

        g_autofree char *hint = weft_nearest_dup_hint(&nearest);

        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("there is no analysis “%s”%s"), id, hint);
        return NULL;
    }
    if (!weft_analysis_check(analysis, experiment, error) ||
        !weft_sql_check_has_run(experiment, WEFT_ANALYSES(analysis), error))
        return NULL;
    g_ptr_array_add(self->listings, listing_new(analysis, experiment));
    return self->listings->pdata[self->listings->len - 1];
}

static gboolean
open_table(WeftSqlTable *base, G_GNUC_UNUSED GError **error)
{
    ((Table *)base)->listings = g_ptr_array_new_with_free_func(listing_free);
    base->n_rows = (double)weft_experiment_get_n_events(base->context->request.experiment);
    for (guint i = 0; i < N_COLUMNS; i++)
        weft_sql_table_add_column(base, columns[i]);
    return TRUE;
}

static void
clear_table(WeftSqlTable *base)
{
    g_ptr_array_unref(((Table *)base)->listings);
}

static void
choose_entries(Cursor *self, const Listing *listing, const WeftSqlWish *wish)
{
    const Entry *entries = (const Entry *)listing->entries->data;

    if (listing == self->listing && wish->names->len == 0 && self->patterns != NULL &&
        g_strv_equal((const char *const *)self->patterns->pdata, (const char *const *)wish->patterns->pdata))
        return;
    self->listing = listing;
    g_array_set_size(self->chosen, 0);
    g_clear_pointer(&self->patterns, g_ptr_array_unref);
    if (wish->names->len == 0)
        self->patterns = g_ptr_array_ref(wish->patterns);
    for (guint i = 0; wish->names->len == 0 && i < listing->entries->len; i++) {
        if (weft_sql_wish_takes_name(wish, entries[i].path))
            g_array_append_val(self->chosen, i);
    }

    /* SQLite has no value twice in a list. */
    for (char **path = (char **)wish->names->pdata; *path != NULL; path++) {
        for (guint i = GPOINTER_TO_UINT(g_hash_table_lookup(listing->places, *path));
             i < listing->entries->len && g_str_equal(entries[i].path, *path); i++)
            g_array_append_val(self->chosen, i);
    }
}

static gboolean
seek(WeftSqlCursor *base, const WeftSqlWish *wish, GError **error)
{
    Cursor *self = (Cursor *)base;
    Table *table = (Table *)base->base.pVtab;
    const Listing *listing =
        find_listing(table, wish->arguments->len > 0 ? wish->arguments->pdata[0] : weft_kernel_analysis.id, error);
    WeftRange touched = {MAX(wish->starts.start_ns, wish->ends.start_ns - 1),
                         MIN(wish->starts.end_ns, wish->ends.end_ns)};

    if (listing == NULL)
        return FALSE;
    if (self->chosen == NULL) {
        self->chosen = g_array_new(FALSE, FALSE, sizeof(guint));
        self->words = g_string_new(NULL);
    }
    choose_entries(self, listing, wish);

    /* Where the bounds cross, an interval must cover all that is between them. */
    self->range = weft_range_intersect(touched, table->base.context->request.range);
    self->range.end_ns = MAX(self->range.end_ns, self->range.start_ns + 1);
    self->n_begun = 0;
    self->iter = (WeftIntervalIter){0};
    return TRUE;
}

static gboolean
next(WeftSqlCursor *base)
{
    Cursor *self = (Cursor *)base;
    const WeftSqlRequest *request = &((const WeftSqlTable *)base->base.pVtab)->context->request;

    for (;;) {
        guint64 place = (guint64)self->iter.run << 24 | self->iter.index;

        if (weft_interval_iter_next(&self->iter, &self->interval)) {
            WeftValueKind kind = weft_history_get_type(self->iter.history, self->entry->attribute)->value_kind;
            gboolean is_absent = (kind == WEFT_VALUE_STATE || kind == WEFT_VALUE_DATUM) &&
                                 weft_state_of(self->interval.value) == WEFT_STATE_NONE;

            base->row_id = (gint64)((guint64)self->entry->part << 52 | place);
            if (!is_absent && weft_range_overlaps(self->interval.range, request->range))
                return TRUE;
        } else if (self->n_begun < self->chosen->len) {
            self->entry =
                &g_array_index(self->listing->entries, Entry, g_array_index(self->chosen, guint, self->n_begun++));
            self->results =
                weft_experiment_get_results(request->experiment, self->listing->analysis, self->entry->part);
            weft_interval_iter_init(&self->iter, weft_results_get_history(self->results), self->entry->attribute,
                                    self->range);
        } else {
            return FALSE;
        }
    }
}

static void
read_value(Cursor *self, sqlite3_context *out)
{
    const WeftHistory *history = self->iter.history;
    WeftValueKind kind = weft_history_get_type(history, self->entry->attribute)->value_kind;
    WeftDatum datum = kind == WEFT_VALUE_DATUM
                          ? weft_history_get_datum(history, self->entry->attribute, self->interval.value)
                      : kind == WEFT_VALUE_INTEGER ? weft_datum_long((gint64)self->interval.value)
                                                   : weft_datum_string(0);

    if (datum.kind == WEFT_DATUM_DOUBLE) {
        sqlite3_result_double(out, datum.real);
    } else if (datum.kind != WEFT_DATUM_STRING) {
        sqlite3_result_int64(out, datum.integer);
    } else {
        weft_history_append_value(history, self->entry->attribute, self->interval.value,
                                  g_string_truncate(self->words, 0));
        sqlite3_result_text64(out, self->words->str, self->words->len, SQLITE_TRANSIENT, SQLITE_UTF8);
    }
}

static void
read_column(WeftSqlCursor *base, guint column, sqlite3_context *out)
{
    Cursor *self = (Cursor *)base;
    const WeftExperiment *experiment = ((const WeftSqlTable *)base->base.pVtab)->context->request.experiment;
    const WeftAnalysis *analysis = self->listing->analysis;
    WeftRange range = self->interval.range;
    const char *text = NULL;

    if (column == START || column == END || column == DURATION)
        sqlite3_result_int64(out, column == START ? range.start_ns
                                  : column == END ? range.end_ns
                                                  : weft_range_length(range));
    else if (column == VALUE)
        read_value(self, out);
    else if (column == PATH || column == ANALYSIS)
        text = column == PATH ? self->entry->path : analysis->id;
    else if (column == TRACE && analysis->scope == WEFT_PER_TRACE)
        text = weft_analysis_get_part_name(analysis, experiment, self->entry->part);
    else if (column == HOST && analysis->scope != WEFT_PER_EXPERIMENT)
        text =
            weft_experiment_get_host(experiment, weft_analysis_get_part_host(analysis, experiment, self->entry->part))
                ->name;
    if (text != NULL)
        sqlite3_result_text(out, text, -1, SQLITE_STATIC);
}

static void
clear_cursor(WeftSqlCursor *base)
{
    Cursor *self = (Cursor *)base;

    if (self->chosen == NULL)
        return;
    g_array_unref(self->chosen);
    g_clear_pointer(&self->patterns, g_ptr_array_unref);
    g_string_free(self->words, TRUE);
}

const WeftSqlTableClass weft_states_table_class = {
    sizeof(Table), sizeof(Cursor), open_table, clear_table, seek, next, read_column, clear_cursor,
};
