/* An SQLite database; docs/export.md has its tables. */
#include "event-text.h"
#include "sqlite-library.h"
#include "writer.h"

/* SQLite allows 2,000. */
#define MAX_VIEW_COLUMNS 1000

static const char schema[] = "PRAGMA application_id = " G_STRINGIFY(
    WEFT_SQLITE_APPLICATION_ID) ";"
                                "PRAGMA user_version = " G_STRINGIFY(
                                    WEFT_SQLITE_VERSION) ";"
                                                         "PRAGMA journal_mode = OFF;"
                                                         "PRAGMA synchronous = OFF;"
                                                         "BEGIN;"
                                                         "CREATE TABLE traces (name TEXT PRIMARY KEY, format TEXT, "
                                                         "host TEXT, host_id TEXT, cpus INTEGER);"
                                                         "CREATE TABLE environment (trace TEXT REFERENCES traces, key "
                                                         "TEXT, value TEXT);"
                                                         "CREATE TABLE losses (trace TEXT REFERENCES traces, cpu "
                                                         "INTEGER, start_ns INTEGER, end_ns INTEGER,"
                                                         " events INTEGER, packets INTEGER);"
                                                         "CREATE TABLE events (id INTEGER PRIMARY KEY, time_ns "
                                                         "INTEGER, trace TEXT REFERENCES traces, cpu INTEGER,"
                                                         " name TEXT, fields TEXT);";

typedef struct {
    const WeftSqlite *sql;
    sqlite3 *database;
    WeftExcerpt *excerpt;
    GHashTable *classes; /* that have events */
    GError *error;       /* the first */
} Export;

static gboolean
check(Export *self, int status)
{
    if (status != SQLITE_OK && status != SQLITE_DONE && self->error == NULL)
        weft_writer_fail(&self->error, self->sql->errmsg(self->database));
    return self->error == NULL;
}

/* Besides printf's, @format may have %Q for a string and "%w" for a name. */
static void
execute(Export *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    char *text = self->sql->vmprintf(format, arguments);

    va_end(arguments);
    if (self->error == NULL)
        check(self, self->sql->exec(self->database, text, NULL, NULL, NULL));
    self->sql->free(text);
}

static void
add_trace(Export *self, const WeftTrace *trace)
{
    const WeftTraceInfo *info = weft_store_get_info(trace->store);
    guint n_losses;
    const WeftLoss *losses = weft_store_get_losses(trace->store, &n_losses);

    execute(self, "INSERT OR IGNORE INTO traces VALUES (%Q, %Q, %Q, %Q, %u)", trace->name, info->format,
            info->host_name, weft_experiment_get_host(self->excerpt->experiment, trace->host)->id, info->n_cpus);
    for (const char *const *key = weft_store_get_environment_keys(trace->store); *key != NULL; key++) {
        if (weft_excerpt_keeps_key(*key))
            execute(self, "INSERT INTO environment VALUES (%Q, %Q, %Q)", trace->name, *key,
                    weft_store_get_environment(trace->store, *key));
    }
    for (const WeftLoss *loss = losses; loss < losses + n_losses; loss++) {
        WeftRange range = weft_excerpt_clip_loss(self->excerpt, trace, loss);

        if (!weft_range_is_empty(range))
            execute(self, "INSERT INTO losses VALUES (%Q, nullif(%d, -1), %lld, %lld, %llu, %llu)", trace->name,
                    loss->cpu, (long long)range.start_ns, (long long)range.end_ns, (unsigned long long)loss->n_events,
                    (unsigned long long)loss->n_packets);
    }
}

static void
add_events(Export *self)
{
    const WeftSqlite *sql = self->sql;
    g_autoptr(WeftEventList) list = weft_excerpt_new_list(self->excerpt);
    g_autoptr(GString) fields = g_string_new(NULL);
    sqlite3_stmt *insert = NULL;
    WeftListedEvent listed;

    check(self, sql->prepare_v2(self->database, "INSERT INTO events VALUES (NULL, ?, ?, nullif(?, -1), ?, ?)", -1,
                                &insert, NULL));
    while (self->error == NULL && weft_excerpt_next(self->excerpt, list, &listed)) {
        weft_event_append_json(&listed.event, g_string_truncate(fields, 0));
        sql->bind_int64(insert, 1, listed.time_ns);
        sql->bind_text(insert, 2, listed.trace->name, -1, SQLITE_STATIC);
        sql->bind_int64(insert, 3, listed.event.cpu);
        sql->bind_text(insert, 4, listed.event.class->name, -1, SQLITE_STATIC);
        sql->bind_text(insert, 5, fields->str, (int)MIN(fields->len, G_MAXINT), SQLITE_STATIC);
        check(self, sql->step(insert));
        sql->reset(insert);
        g_hash_table_add(self->classes, (gpointer)listed.event.class);
    }
    sql->finalize(insert);
}

static void
append_quoted(GString *out, char quote, const char *text)
{
    g_string_append_c(out, quote);
    for (; *text != '\0'; text++)
        g_string_append_len(out, (char[]){*text, *text}, *text == quote ? 2 : 1);
    g_string_append_c(out, quote);
}

/* @known has the names of the view's columns so far. SQLite's paths cannot spell a key that needs an escape. */
static void
append_columns(GString *out, const WeftEventClass *class, GHashTable *known)
{
    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        for (guint i = 0; i < class->scopes[scope].n_children; i++) {
            const char *name = class->scopes[scope].children[i].name;
            g_autofree char *key = g_strconcat(weft_scope_get_prefix(scope), name, NULL);
            g_autofree char *path = g_strconcat("$.\"", key, "\"", NULL);
            g_autofree char *column = g_strdelimit(g_strdup(key), ".", '_');

            if (strpbrk(key, "\"\\") != NULL || g_hash_table_size(known) == MAX_VIEW_COLUMNS ||
                !g_hash_table_add(known, g_strdup(column)))
                continue;
            append_quoted(g_string_append(out, ", json_extract(fields, "), '\'', path);
            append_quoted(g_string_append(out, ") AS "), '"', column);
        }
    }
}

static int
compare_classes(gconstpointer a, gconstpointer b)
{
    return strcmp(((const WeftEventClass *)a)->name, ((const WeftEventClass *)b)->name);
}

/* One for each name of an event, with its fields as columns. */
static void
add_views(Export *self)
{
    g_autoptr(GList) classes = g_list_sort(g_hash_table_get_keys(self->classes), compare_classes);

    for (const GList *at = classes; at != NULL;) {
        const char *name = ((const WeftEventClass *)at->data)->name;
        g_autofree char *view = g_strcanon(g_strdup(name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
        g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GString) columns = g_string_new(NULL);

        for (; at != NULL && g_str_equal(((const WeftEventClass *)at->data)->name, name); at = at->next)
            append_columns(columns, at->data, known);
        if (g_ascii_strncasecmp(view, "sqlite_", strlen("sqlite_")) != 0)
            execute(self,
                    "CREATE VIEW IF NOT EXISTS \"%w\" AS SELECT time_ns, trace, cpu%s FROM events WHERE name = %Q",
                    view, columns->str, name);
    }
}

static gboolean
write_database(WeftExcerpt *excerpt, const char *path, GError **error)
{
    WeftSqlite sql;

    if (!weft_sqlite_load(&sql, error))
        return FALSE;

    g_autoptr(GHashTable) classes = g_hash_table_new(NULL, NULL);
    Export export = {&sql, NULL, excerpt, classes};

    check(&export,
          sql.open_v2(path, &export.database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL));
    execute(&export, "%s", schema);
    for (guint i = 0; i < weft_experiment_get_n_traces(excerpt->experiment); i++)
        add_trace(&export, weft_experiment_get_trace(excerpt->experiment, i));
    add_events(&export);
    execute(&export, "CREATE INDEX \"events by name\" ON events (name)");
    add_views(&export);
    execute(&export, "COMMIT");
    sql.close(export.database);
    if (export.error != NULL)
        g_propagate_error(error, export.error);
    return export.error == NULL;
}

const WeftWriter weft_sqlite_writer = {
    .name = "sqlite",
    .suffixes = (const char *const[]){"sqlite", "sqlite3", "db", NULL},
    .kind = WEFT_WRITES_FILE,
    .write = write_database,
};
