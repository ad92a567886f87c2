/* The table of all events, and that of the events of one name. */
#include "event-scan.h"
#include "event-text.h"
#include "events/event-schema-private.h"
#include "sql-words.h"
#include "virtual-table.h"

/* SQLite allows 2,000. */
#define MAX_COLUMNS 1000

/* The first are the WeftRecorderFacts. */
typedef enum {
    TIME = WEFT_N_RECORDER_FACTS,
    TRACE,
    CPU,
    NAME,
    FIELDS,
    HOST,
    FIELD,
} Meaning;

static const WeftSqlColumn fixed_columns[FIELD] = {
    [WEFT_RECORDER_TID] = {"tid", WEFT_COLUMN_ID},
    [WEFT_RECORDER_PID] = {"pid", WEFT_COLUMN_ID},
    [WEFT_RECORDER_COMM] = {"comm", WEFT_COLUMN_TEXT},
    [WEFT_RECORDER_CONTAINER] = {"container", WEFT_COLUMN_TEXT},
    [TIME] = {"time_ns", WEFT_COLUMN_TIME, WEFT_SQL_ROLE_START},
    [TRACE] = {"trace", WEFT_COLUMN_TEXT},
    [CPU] = {"cpu", WEFT_COLUMN_ID},
    [NAME] = {"name", WEFT_COLUMN_TEXT, WEFT_SQL_ROLE_NAME},
    [FIELDS] = {"fields", WEFT_COLUMN_TEXT},
    [HOST] = {"host", WEFT_COLUMN_TEXT},
};

typedef struct {
    Meaning meaning;
    const WeftField **fields; /* that it is in each class of each trace, or NULL in one; NULL unless some have it */
} Binding;

typedef struct {
    WeftSqlTable base;
    GArray *bindings;   /* of Binding, by column */
    guint *first_class; /* of each trace, and then the number of all */
    WeftEventSchema *schema;
} Table;

typedef struct {
    WeftSqlCursor base;
    WeftEventScan *scan;
    const WeftListedEvent *listed;
    GPtrArray *names, *patterns; /* of the last wish, which a join repeats */
    GString *json;
} Cursor;

static WeftExperiment *
get_experiment(const Table *self)
{
    return self->base.context->request.experiment;
}

static gboolean
holds_class(const Table *self, const WeftEventClass *class)
{
    return self->base.source.event_name == NULL || g_str_equal(self->base.source.event_name, class->name);
}

static guint
add_column(Table *self, WeftSqlColumn column, Meaning meaning)
{
    guint n_classes = self->first_class[weft_experiment_get_n_traces(get_experiment(self))];
    Binding binding = {meaning, meaning == FIELD || meaning < TIME ? g_new0(const WeftField *, n_classes) : NULL};

    weft_sql_table_add_column(&self->base, column);
    return g_array_append_val(self->bindings, binding)->len - 1;
}

static void
add_fixed_column(Table *self, Meaning meaning, gboolean is_hidden)
{
    WeftSqlColumn column = fixed_columns[meaning];
    const WeftExperiment *experiment = get_experiment(self);

    column.is_hidden = is_hidden;
    if (weft_sql_table_has_column(&self->base, column.name))
        return;

    guint index = add_column(self, column, meaning);

    for (guint trace = 0; meaning < TIME && trace < weft_experiment_get_n_traces(experiment); trace++) {
        const WeftStore *store = weft_experiment_get_trace(experiment, trace)->store;

        for (guint i = 0; i < weft_store_get_n_classes(store); i++)
            g_array_index(self->bindings, Binding, index).fields[self->first_class[trace] + i] =
                weft_event_class_find_recorder(weft_store_get_class(store, i), (WeftRecorderFact)meaning);
    }
}

/* A field is untyped as soon as two classes disagree. */
static void
note_kind(WeftSqlColumn *column, const WeftField *field, gboolean is_first)
{
    WeftColumnKind kind = field->kind == WEFT_FIELD_FLOAT  ? WEFT_COLUMN_REAL
                          : field->kind < WEFT_FIELD_FLOAT ? WEFT_COLUMN_ID
                                                           : WEFT_COLUMN_TEXT;

    column->is_untyped |= field->kind == WEFT_FIELD_VARIANT || (!is_first && kind != column->kind);
    column->kind = kind;
}

/* All events together have thousands of fields, so their table only gets those that the query names. @known has the
 * column, plus one, of each field so far. */
static void
add_fields(Table *self, const WeftEventClass *class, guint number, GHashTable *known)
{
    gboolean is_of_all = self->base.source.event_name == NULL;

    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        for (guint i = 0; i < class->scopes[scope].n_children; i++) {
            const WeftField *field = &class->scopes[scope].children[i];
            g_autofree char *key = g_strconcat(weft_scope_get_prefix(scope), field->name, NULL);
            gpointer found = NULL;
            gboolean is_new = !g_hash_table_lookup_extended(known, key, NULL, &found);

            if (is_new) {
                g_autofree char *plain = g_strdelimit(g_strdup(key), ".", '_');
                g_autofree char *name =
                    g_strconcat(weft_sql_table_has_column(&self->base, plain) ? "fields_" : "", plain, NULL);

                if (self->bindings->len < MAX_COLUMNS &&
                    (!is_of_all || weft_words_use_column(self->base.context->words, name)))
                    found =
                        GUINT_TO_POINTER(add_column(self, (WeftSqlColumn){name, .is_hidden = is_of_all}, FIELD) + 1);
                g_hash_table_insert(known, g_steal_pointer(&key), found);
            }
            if (found == NULL)
                continue;
            g_array_index(self->bindings, Binding, GPOINTER_TO_UINT(found) - 1).fields[number] = field;
            note_kind(&g_array_index(self->base.columns, WeftSqlColumn, GPOINTER_TO_UINT(found) - 1), field, is_new);
        }
    }
}

/* Also counts the events. */
static void
add_all_fields(Table *self)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint trace = 0; trace < weft_experiment_get_n_traces(get_experiment(self)); trace++) {
        const WeftStore *store = weft_experiment_get_trace(get_experiment(self), trace)->store;
        g_autofree guint64 *counts = g_new0(guint64, weft_store_get_n_classes(store));

        if (self->base.source.event_name == NULL)
            self->base.n_rows += (double)weft_store_get_n_events(store);
        else if (weft_store_get_n_events(store) > 0)
            weft_store_count_classes(store, weft_store_get_range(store), counts);
        for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
            if (!holds_class(self, weft_store_get_class(store, i)))
                continue;
            add_fields(self, weft_store_get_class(store, i), self->first_class[trace] + i, known);
            self->base.n_rows += (double)counts[i];
        }
    }
}

static gboolean
open_table(WeftSqlTable *base, G_GNUC_UNUSED GError **error)
{
    Table *self = (Table *)base;
    guint n_traces = weft_experiment_get_n_traces(get_experiment(self));
    gboolean is_of_all = base->source.event_name == NULL;

    base->is_in_order = TRUE;
    self->bindings = g_array_new(FALSE, FALSE, sizeof(Binding));
    self->first_class = g_new0(guint, n_traces + 1);
    for (guint i = 0; i < n_traces; i++)
        self->first_class[i + 1] =
            self->first_class[i] + weft_store_get_n_classes(weft_experiment_get_trace(get_experiment(self), i)->store);
    for (Meaning meaning = TIME; meaning <= (is_of_all ? FIELDS : CPU); meaning++)
        add_fixed_column(self, meaning, FALSE);

    /* In the table of one name, a field such as `tid` keeps its name, as it does in an exported database. */
    if (!is_of_all)
        add_all_fields(self);
    for (Meaning meaning = 0; meaning < FIELD; meaning++)
        add_fixed_column(self, meaning, TRUE);
    if (is_of_all)
        add_all_fields(self);
    return TRUE;
}

static void
clear_table(WeftSqlTable *base)
{
    Table *self = (Table *)base;

    for (guint i = 0; i < self->bindings->len; i++)
        g_free(g_array_index(self->bindings, Binding, i).fields);
    g_array_unref(self->bindings);
    g_free(self->first_class);
    g_clear_pointer(&self->schema, weft_event_schema_free);
}

static gboolean
are_equal(const GPtrArray *a, const GPtrArray *b)
{
    return a != NULL && g_strv_equal((const char *const *)a->pdata, (const char *const *)b->pdata);
}

static void
choose_classes(Cursor *self, const Table *table, const WeftSqlWish *wish)
{
    g_clear_pointer(&self->names, g_ptr_array_unref);
    g_clear_pointer(&self->patterns, g_ptr_array_unref);
    self->names = g_ptr_array_ref(wish->names);
    self->patterns = g_ptr_array_ref(wish->patterns);
    for (guint trace = 0; trace < weft_experiment_get_n_traces(get_experiment(table)); trace++) {
        const WeftStore *store = weft_experiment_get_trace(get_experiment(table), trace)->store;

        for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
            const WeftEventClass *class = weft_store_get_class(store, i);

            weft_event_scan_want(self->scan, trace, i,
                                 holds_class(table, class) && weft_sql_wish_takes_name(wish, class->name));
        }
    }
}

static gboolean
seek(WeftSqlCursor *base, const WeftSqlWish *wish, G_GNUC_UNUSED GError **error)
{
    Cursor *self = (Cursor *)base;
    const Table *table = (const Table *)base->base.pVtab;

    if (self->scan == NULL) {
        self->scan = weft_event_scan_new(get_experiment(table));
        self->json = g_string_new(NULL);
    }
    if (!are_equal(self->names, wish->names) || !are_equal(self->patterns, wish->patterns))
        choose_classes(self, table, wish);
    weft_event_scan_seek(self->scan, weft_range_intersect(wish->starts, table->base.context->request.range));
    return TRUE;
}

static gboolean
next(WeftSqlCursor *base)
{
    Cursor *self = (Cursor *)base;

    self->listed = weft_event_scan_next(self->scan);
    if (self->listed != NULL)
        base->row_id = (gint64)((guint64)self->listed->trace_index << 44 | self->listed->number);
    return self->listed != NULL;
}

static void
give_json(const Cursor *self, sqlite3_context *out)
{
    sqlite3_result_text64(out, self->json->str, self->json->len, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static void
read_field(Cursor *self, const WeftField *field, sqlite3_context *out)
{
    const WeftEvent *event = &self->listed->event;

    weft_event_scan_find_row(self->scan);

    WeftValue value = weft_value_unwrap((WeftValue){field, event->chunk, event->group, event->row});

    if (value.field->kind < WEFT_FIELD_FLOAT) {
        sqlite3_result_int64(out, (gint64)weft_value_get_integer(&value));
    } else if (value.field->kind == WEFT_FIELD_FLOAT) {
        sqlite3_result_double(out, weft_value_get_float(&value));
    } else if (value.field->kind == WEFT_FIELD_STRING) {
        sqlite3_result_text(out, weft_value_get_string(&value), -1, SQLITE_STATIC);
    } else if (value.field->kind != WEFT_FIELD_VARIANT || weft_value_get_n_children(&value) > 0) {
        weft_value_append_json(&value, g_string_truncate(self->json, 0));
        give_json(self, out);
    }
}

static void
read_recorder(Cursor *self, Table *table, WeftRecorderFact fact, sqlite3_context *out)
{
    if (table->schema == NULL)
        table->schema = weft_event_schema_new(get_experiment(table));

    const WeftRecorderSource *source = &table->schema->traces[self->listed->trace_index].recorder;
    guint32 value = source->kernel != NULL && (fact != WEFT_RECORDER_CONTAINER || source->kernel->containers.end > 0)
                        ? weft_event_scan_get_recorder(self->scan, source, fact)
                        : WEFT_RECORDER_UNKNOWN;

    if (value == WEFT_RECORDER_UNKNOWN)
        return;
    if (fact < WEFT_RECORDER_COMM)
        sqlite3_result_int64(out, value);
    else
        sqlite3_result_text(out, weft_strings_get(weft_recorder_names_get(source->names), value), -1, SQLITE_STATIC);
}

static void
read_column(WeftSqlCursor *base, guint column, sqlite3_context *out)
{
    Cursor *self = (Cursor *)base;
    Table *table = (Table *)base->base.pVtab;
    const WeftListedEvent *listed = self->listed;
    Binding binding = g_array_index(table->bindings, Binding, column);
    guint class = table->first_class[listed->trace_index] + listed->event.group->class_index;

    if (binding.fields != NULL && binding.fields[class] != NULL) {
        read_field(self, binding.fields[class], out);
    } else if (binding.meaning < TIME) {
        read_recorder(self, table, (WeftRecorderFact)binding.meaning, out);
    } else if (binding.meaning == TIME) {
        sqlite3_result_int64(out, listed->time_ns);
    } else if (binding.meaning == CPU && listed->event.cpu != WEFT_NO_CPU) {
        sqlite3_result_int(out, listed->event.cpu);
    } else if (binding.meaning == NAME || binding.meaning == TRACE) {
        sqlite3_result_text(out, binding.meaning == NAME ? listed->event.class->name : listed->trace->name, -1,
                            SQLITE_STATIC);
    } else if (binding.meaning == HOST) {
        sqlite3_result_text(out, weft_experiment_get_host(get_experiment(table), listed->trace->host)->name, -1,
                            SQLITE_STATIC);
    } else if (binding.meaning == FIELDS) {
        weft_event_scan_find_row(self->scan);
        weft_event_append_json(&listed->event, g_string_truncate(self->json, 0));
        give_json(self, out);
    }
}

static void
clear_cursor(WeftSqlCursor *base)
{
    Cursor *self = (Cursor *)base;

    if (self->scan == NULL)
        return;
    weft_event_scan_free(self->scan);
    g_ptr_array_unref(self->names);
    g_ptr_array_unref(self->patterns);
    g_string_free(self->json, TRUE);
}

const WeftSqlTableClass weft_events_table_class = {
    sizeof(Table), sizeof(Cursor), open_table, clear_table, seek, next, read_column, clear_cursor,
};
