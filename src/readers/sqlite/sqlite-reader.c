#include "sqlite-reader.h"

#include "chunk.h"
#include "json-stream.h"
#include "logs/log-fields.h"
#include "sqlite-library.h"

#define MAGIC "SQLite format 3"
#define VERSION_PLACE 60
#define APPLICATION_ID_PLACE 68
#define TRACE_SETTING "trace="
#define MAX_TRACES 65536

typedef struct {
    WeftSqlite sql;
    sqlite3 *handle;
    sqlite3_stmt *query;
    const char *path;
    GError *error; /* the first */
} Database;

static gboolean
check(Database *self, int status)
{
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE && self->error == NULL)
        weft_reader_fail(&self->error, "%s: %s", self->path, self->sql.errmsg(self->handle));
    return self->error == NULL;
}

/* A view in the place of a table could take for ever. */
static void
open_database(Database *self, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);

    *self = (Database){.path = path};
    if (weft_sqlite_load(&self->sql, &self->error) &&
        check(self, self->sql.open_v2(whole, &self->handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL))) {
        self->sql.db_config(self->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
        self->sql.db_config(self->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    }
}

static void
close_database(Database *self)
{
    if (self->handle != NULL) {
        self->sql.finalize(self->query);
        self->sql.close(self->handle);
    }
    g_clear_error(&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Database, close_database)

/* @trace, unless it is NULL, is the one parameter of @query. */
static void
ask(Database *self, const char *query, const char *trace)
{
    if (self->error != NULL)
        return;
    self->sql.finalize(g_steal_pointer(&self->query));
    if (check(self, self->sql.prepare_v2(self->handle, query, -1, &self->query, NULL)) && trace != NULL)
        self->sql.bind_text(self->query, 1, trace, -1, SQLITE_STATIC);
}

static gboolean
next_row(Database *self)
{
    int status = self->error == NULL ? self->sql.step(self->query) : SQLITE_DONE;

    return check(self, status) && status == SQLITE_ROW;
}

static const char *
get_text(const Database *self, int column)
{
    return (const char *)self->sql.column_text(self->query, column) ?: "";
}

static gint64
get_number(const Database *self, int column)
{
    return self->sql.column_int64(self->query, column);
}

static gint64
get_time(const Database *self, int column)
{
    return CLAMP(get_number(self, column), -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
}

static int
get_cpu(const Database *self, int column)
{
    gint64 cpu = get_number(self, column);

    return self->sql.column_type(self->query, column) == SQLITE_INTEGER && cpu >= 0 && cpu <= G_MAXINT16 ? (int)cpu
                                                                                                         : WEFT_NO_CPU;
}

static guint32
get_header_number(const WeftFileHead *head, gsize place)
{
    guint32 number;

    memcpy(&number, head->bytes + place, sizeof number);
    return GUINT32_FROM_BE(number);
}

static WeftRating
rate(const WeftFileHead *head)
{
    return memcmp(head->bytes, MAGIC, sizeof MAGIC) == 0 &&
                   get_header_number(head, APPLICATION_ID_PLACE) == WEFT_SQLITE_APPLICATION_ID
               ? WEFT_RATING_CERTAIN
               : WEFT_RATING_NO;
}

static void
describe(const WeftFileHead *head, WeftSource *source)
{
    if (get_header_number(head, VERSION_PLACE) > WEFT_SQLITE_VERSION)
        weft_reader_fail(&source->error, _("%s: a later release of Weft exported it"), head->path);
}

static void
split(WeftSource *whole, GPtrArray *sources)
{
    g_auto(Database) database;
    guint first = sources->len;

    open_database(&database, whole->path);
    ask(&database, "SELECT 1 FROM traces LIMIT 1 OFFSET " G_STRINGIFY(MAX_TRACES), NULL);
    if (next_row(&database))
        weft_reader_fail(&database.error, _("%s: it has more than 65,536 traces"), whole->path);
    ask(&database,
        "SELECT name, host_id, EXISTS (SELECT 1 FROM environment WHERE trace = name AND key = 'domain' AND "
        "value = 'kernel') FROM traces",
        NULL);
    while (whole->error == NULL && next_row(&database)) {
        WeftSource *source = g_new(WeftSource, 1);

        *source =
            (WeftSource){whole->reader, g_build_filename(whole->path, get_text(&database, 0), NULL),
                         g_strdupv(whole->files), g_strdup(get_text(&database, 1)), get_number(&database, 2) != 0};
        source->settings = g_new0(char *, 2);
        source->settings[0] = g_strconcat(TRACE_SETTING, get_text(&database, 0), NULL);
        g_ptr_array_add(sources, source);
    }
    if (sources->len == first + 1) {
        g_free(((WeftSource *)sources->pdata[first])->path);
        ((WeftSource *)sources->pdata[first])->path = g_strdup(whole->path);
    }
    if (sources->len > first && database.error == NULL) {
        weft_source_free(whole);
        return;
    }
    if (whole->error == NULL && database.error == NULL)
        weft_reader_fail(&database.error, _("%s: its table \"traces\" is empty"), whole->path);
    whole->error = whole->error ?: g_steal_pointer(&database.error);
    g_ptr_array_add(sources, whole);
}

static void
read_facts(Database *self, const char *trace, WeftEventSink *sink)
{
    for (ask(self, "SELECT host, cpus FROM traces WHERE name = ?", trace); next_row(self);) {
        weft_event_sink_set_host(sink, get_text(self, 0));
        weft_event_sink_set_n_cpus(sink, (guint)CLAMP(get_number(self, 1), 0, G_MAXINT16));
    }
    for (ask(self, "SELECT key, value FROM environment WHERE trace = ? LIMIT 1000", trace); next_row(self);)
        weft_event_sink_set_environment(sink, get_text(self, 0), get_text(self, 1));
    for (ask(self, "SELECT start_ns, end_ns, events, packets, cpu FROM losses WHERE trace = ?", trace); next_row(self);)
        weft_event_sink_add_loss(sink, (WeftLoss){{get_time(self, 0), MAX(get_time(self, 0), get_time(self, 1))},
                                                  (guint64)MAX(get_number(self, 2), 0),
                                                  (guint64)MAX(get_number(self, 3), 0),
                                                  .cpu = get_cpu(self, 4)});
}

static void
read_events(Database *self, const char *trace, WeftEventSink *sink)
{
    g_autoptr(WeftLooseEvent) event = weft_loose_event_new(sink, self->path);
    g_autoptr(WeftJsonStream) stream = weft_json_stream_new(NULL);
    guint64 n_bad = 0, first_bad = 0;

    ask(self, "SELECT id, time_ns, cpu, name, fields, (SELECT max(id) FROM events) FROM events WHERE trace = ?", trace);
    while (next_row(self)) {
        const char *text = get_text(self, 4);

        weft_json_stream_set_text(stream, text, strlen(text));

        const WeftJson *fields = weft_json_stream_next(stream) ? weft_json_stream_read(stream) : NULL;

        if (fields == NULL || fields->kind != WEFT_JSON_OBJECT ||
            self->sql.column_type(self->query, 1) != SQLITE_INTEGER) {
            first_bad = n_bad++ == 0 ? (guint64)get_number(self, 0) : first_bad;
            continue;
        }
        weft_loose_event_add_exported(event, fields);
        weft_loose_event_write(event, weft_slice_of(get_text(self, 3)), get_time(self, 1), get_cpu(self, 2));
        weft_event_sink_report_progress(sink, (double)get_number(self, 0) / (double)MAX(get_number(self, 5), 1));
    }
    if (n_bad > 0)
        weft_event_sink_warn(sink,
                             _("%s: rows of \"events\" with no time or no object of fields: %s, from the id %s on"),
                             self->path, WEFT_DIGITS(n_bad), WEFT_DIGITS(first_bad));
}

static gboolean
read_source(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
            WeftBlockWriter *out, GError **error)
{
    const char *trace = source->settings[0] + strlen(TRACE_SETTING);
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);
    g_auto(Database) database;

    open_database(&database, source->files[0]);
    read_facts(&database, trace, sink);
    read_events(&database, trace, sink);
    if (database.error != NULL && weft_event_sink_get_n_events(sink) == 0) {
        g_propagate_error(error, g_steal_pointer(&database.error));
        return FALSE;
    }
    if (database.error != NULL)
        weft_event_sink_warn(sink, _("%s; only what came before is shown"), database.error->message);
    return weft_event_sink_finish(sink, "sqlite", error);
}

const WeftReader weft_sqlite_reader = {
    .name = "sqlite", .read = read_source, .rate = rate, .describe = describe, .split = split};
