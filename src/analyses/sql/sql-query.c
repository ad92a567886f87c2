#include "sql-query.h"

#include "errors.h"
#include "name-list.h"
#include "row-spool.h"
#include "sql-errors.h"
#include "sql-schema.h"
#include "sql-words.h"
#include "text.h"
#include "time-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define STEPS_PER_CHECK 1000
#define MAX_VALUE_BYTES (64 << 20)

struct WeftSqlQuery {
    WeftSqlContext context;
    gint64 deadline_us;
    sqlite3 *database;
    sqlite3_stmt *statement;
    gboolean is_done;

    guint n_columns;
    WeftTableColumn *columns;
    WeftColumnKind *meanings; /* what a number in each is, as far as its origin or its name tells */
    WeftTableCell *cells;
    GStringChunk *names;
    GPtrArray *blobs; /* of the present row, as text */
};

gboolean
weft_sql_name_needs_quotes(const char *name)
{
    return g_ascii_isdigit(*name) || sqlite3_keyword_check(name, (int)strlen(name));
}

static int
must_stop(void *data)
{
    const WeftSqlQuery *self = data;

    return g_cancellable_is_cancelled(self->context.request.cancellable) ||
           (self->deadline_us != 0 && g_get_monotonic_time() > self->deadline_us);
}

/* What would write is refused by sqlite3_stmt_readonly(). These act without writing, some while they are prepared. */
static int
authorize(G_GNUC_UNUSED void *data, int action, const char *first, const char *second,
          G_GNUC_UNUSED const char *database, G_GNUC_UNUSED const char *trigger)
{
    static const char *const pragmas[] = {"table_info", "table_xinfo", "function_list", NULL};
    g_autofree char *name = g_ascii_strdown(action == SQLITE_PRAGMA     ? first
                                            : action == SQLITE_FUNCTION ? second
                                                                        : "",
                                            -1);

    switch (action) {
    case SQLITE_PRAGMA:
        return g_strv_contains(pragmas, name) ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_FUNCTION:
        return g_str_equal(name, "load_extension") || g_str_equal(name, "fts3_tokenizer") ? SQLITE_DENY : SQLITE_OK;
    case SQLITE_ATTACH:
    case SQLITE_DETACH:
    case SQLITE_TRANSACTION:
    case SQLITE_SAVEPOINT:
        return SQLITE_DENY;
    default:
        return SQLITE_OK;
    }
}

static gboolean
open_database(WeftSqlQuery *self, GError **error)
{
    int status = sqlite3_open_v2(":memory:", &self->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);

    if (status != SQLITE_OK) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "SQLite: %s", sqlite3_errstr(status));
        return FALSE;
    }

    /* Or a mistyped name in double quotes would pass for text. */
    sqlite3_db_config(self->database, SQLITE_DBCONFIG_DQS_DML, FALSE, NULL);
    sqlite3_limit(self->database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(self->database, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
    weft_sql_functions_install(self->database, self->context.request.experiment);
    weft_sql_schema_install(self->database, &self->context);
    sqlite3_set_authorizer(self->database, authorize, NULL);
    sqlite3_progress_handler(self->database, STEPS_PER_CHECK, must_stop, self);
    return TRUE;
}

/* With each word in its place, spaces between, and underscores for the dashes in bare names. The words change to
 * match. */
static char *
dup_for_sqlite(const char *text, const GArray *words)
{
    char *copy = g_strnfill(strlen(text), ' ');

    for (guint i = 0; i < words->len; i++) {
        const WeftSqlWord *word = weft_words_get(words, i);
        gsize length = word->place.end - word->place.start;
        gboolean is_bare = word->kind == WEFT_WORD_NAME && strlen(word->text) == length;

        memcpy(copy + word->place.start, is_bare ? g_strdelimit(word->text, "-", '_') : text + word->place.start,
               length);
    }
    return copy;
}

static gboolean
refuse(const char *message, WeftFilterSpan where, WeftFilterSpan *place, GError **error)
{
    *place = where;
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, message);
    return FALSE;
}

static gboolean
refuse_writing(const GArray *words, WeftFilterSpan *place, GError **error)
{
    return refuse(_("a query can only read: SELECT, WITH, VALUES, EXPLAIN or PRAGMA table_info"),
                  weft_words_get(words, 0)->place, place, error);
}

static gboolean
check_outline(const GArray *words, WeftFilterSpan *place, GError **error)
{
    static const char *const writers[] = {"alter",  "attach", "begin",  "create",  "delete",
                                          "detach", "drop",   "insert", "replace", "update"};

    if (words->len == 0 || weft_words_has(words, 0, ";"))
        return refuse(_("the query is empty; try SELECT * FROM tables"), (WeftFilterSpan){0}, place, error);
    for (gsize i = 0; i < G_N_ELEMENTS(writers); i++) {
        if (weft_words_has(words, 0, writers[i]))
            return refuse_writing(words, place, error);
    }
    for (guint i = 1; i < words->len; i++) {
        const WeftSqlWord *before = weft_words_get(words, i - 1), *word = weft_words_get(words, i);

        if (before->kind == WEFT_WORD_SIGN && *before->text == ';' && !weft_words_has(words, i, ";"))
            return refuse(_("a query is one statement; WITH gives names to its parts"), word->place, place, error);
    }
    return TRUE;
}

/* SQLite sorts any text after any number, so `duration_ns > '5ms'` would silently hold for no row. A date may well be
 * compared as text, unless that is with a time. */
static gboolean
check_times(const GArray *words, WeftFilterSpan *place, GError **error)
{
    for (guint i = 0; i < words->len; i++) {
        const WeftSqlWord *word = weft_words_get(words, i);
        gboolean is_date =
            strchr(word->text, ':') != NULL || (*word->text != '\0' && strchr(word->text + 1, '-') != NULL);
        gint64 time_ns;

        if (word->kind != WEFT_WORD_STRING ||
            !(weft_words_follow_time(words, i) || (weft_words_are_ranked(words, i) && !is_date)) ||
            (!is_date && word->text[strspn(word->text, G_CSET_DIGITS "+-.")] == '\0') ||
            !weft_time_parse(word->text, (WeftRange){0}, &time_ns, NULL))
            continue;

        /* Translators: the second is the name of a function. */
        g_autofree char *message =
            g_strdup_printf(_("'%s' is text, and times are numbers of nanoseconds; write %s('%s')"), word->text,
                            is_date || strchr("+-", *word->text) != NULL ? "instant" : "duration", word->text);

        return refuse(message, word->place, place, error);
    }
    return TRUE;
}

static gboolean
prepare(WeftSqlQuery *self, WeftFilterSpan *place, GError **error)
{
    const GArray *words = self->context.words;
    g_autofree char *text = dup_for_sqlite(self->context.request.text, words);

    if (!check_outline(words, place, error) || !check_times(words, place, error) || !open_database(self, error))
        return FALSE;

    int status = sqlite3_prepare_v2(self->database, text, -1, &self->statement, NULL);

    if (status == SQLITE_AUTH || (status == SQLITE_OK && (!sqlite3_stmt_readonly(self->statement) ||
                                                          sqlite3_column_count(self->statement) == 0)))
        return refuse_writing(words, place, error);

    /* A pragma takes a table that fails for one that is not there. */
    if (status == SQLITE_OK && self->context.error == NULL)
        return TRUE;
    weft_sql_explain(self->database, &self->context, place, error);
    return FALSE;
}

/* Of a column that is worked out, such as `max(duration_ns)` or `end_ns - start_ns AS wait_ns`. */
static WeftColumnKind
guess_meaning(const char *name)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(?:(?:min|max|sum|total|avg|percentile)\\()?(?:\\w+\\.)?(\\w+)_ns(?:\\)|, *[\\d.]+\\))?$",
                    G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(pattern, name, G_REGEX_MATCH_DEFAULT, &match))
        return WEFT_COLUMN_ID;

    g_autofree char *stem = g_match_info_fetch(match, 1);

    if (g_strv_contains(WEFT_NAMES("time", "start", "end", "first", "last"), stem))
        return WEFT_COLUMN_TIME;
    return g_str_equal(stem, "pid") ? WEFT_COLUMN_ID : WEFT_COLUMN_DURATION;
}

static void
describe_columns(WeftSqlQuery *self)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);

    self->n_columns = (guint)sqlite3_column_count(self->statement);
    self->columns = g_new(WeftTableColumn, self->n_columns);
    self->meanings = g_new(WeftColumnKind, self->n_columns);
    self->cells = g_new(WeftTableCell, self->n_columns);
    for (guint i = 0; i < self->n_columns; i++) {
        g_autofree char *own = weft_text_dup_printable(sqlite3_column_name(self->statement, (int)i));
        g_autoptr(GString) name = g_string_new(own);

        for (guint number = 2; name->len == 0 || g_hash_table_contains(taken, name->str); number++)
            g_string_printf(name, "%s_%u", own, number);

        char *kept = g_string_chunk_insert(self->names, name->str);

        g_hash_table_add(taken, kept);
        if (!weft_sql_type_get_kind(sqlite3_column_decltype(self->statement, (int)i), &self->meanings[i]))
            self->meanings[i] = guess_meaning(own);
        self->columns[i] = (WeftTableColumn){kept, kept, self->meanings[i]};
    }
}

WeftSqlQuery *
weft_sql_query_new(const WeftSqlRequest *request, WeftFilterSpan *place, GError **error)
{
    g_autoptr(WeftSqlQuery) self = g_new0(WeftSqlQuery, 1);

    *place = (WeftFilterSpan){0};
    self->names = g_string_chunk_new(256);
    self->blobs = g_ptr_array_new_with_free_func(g_free);
    self->context =
        (WeftSqlContext){*request, weft_words_split(request->text), g_ptr_array_new_null_terminated(1, g_free, TRUE),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    self->context.request.text = g_string_chunk_insert(self->names, request->text);
    if (request->max_seconds > 0)
        self->deadline_us = g_get_monotonic_time() + request->max_seconds * G_TIME_SPAN_SECOND;
    if (!prepare(self, place, error))
        return NULL;
    describe_columns(self);
    return g_steal_pointer(&self);
}

void
weft_sql_query_free(WeftSqlQuery *self)
{
    sqlite3_finalize(self->statement);
    sqlite3_close(self->database);
    g_array_unref(self->context.words);
    g_ptr_array_unref(self->context.warnings);
    g_hash_table_unref(self->context.columns);
    g_clear_error(&self->context.error);
    g_free(self->columns);
    g_free(self->meanings);
    g_free(self->cells);
    g_string_chunk_free(self->names);
    g_ptr_array_unref(self->blobs);
    g_free(self);
}

const WeftTableColumn *
weft_sql_query_get_columns(const WeftSqlQuery *self, guint *n_columns)
{
    *n_columns = self->n_columns;
    return self->columns;
}

/* A column of a compound query has the type of its first part, whatever the others put in it. */
static WeftColumnKind
fit_integer(WeftColumnKind meaning, gint64 integer)
{
    gboolean fits = meaning == WEFT_COLUMN_FLAG    ? integer == 0 || integer == 1
                    : meaning == WEFT_COLUMN_COUNT ? integer >= 0
                                                   : (meaning == WEFT_COLUMN_TIME || meaning == WEFT_COLUMN_DURATION) &&
                                                         integer >= -WEFT_MAX_TIME_NS && integer <= WEFT_MAX_TIME_NS;

    return fits ? meaning : WEFT_COLUMN_ID;
}

static const char *
spell_blob(WeftSqlQuery *self, int column)
{
    const guint8 *bytes = sqlite3_column_blob(self->statement, column);
    GString *text = g_string_new(NULL);

    for (int i = 0; i < sqlite3_column_bytes(self->statement, column); i++)
        g_string_append_len(text, (char[]){"0123456789abcdef"[bytes[i] >> 4], "0123456789abcdef"[bytes[i] & 15]}, 2);
    g_ptr_array_add(self->blobs, g_string_free(text, FALSE));
    return self->blobs->pdata[self->blobs->len - 1];
}

static WeftTableCell
read_cell(WeftSqlQuery *self, int column)
{
    WeftColumnKind *kind = &self->columns[column].kind;

    switch (sqlite3_column_type(self->statement, column)) {
    case SQLITE_NULL:
        return weft_table_null();
    case SQLITE_INTEGER:
        *kind = fit_integer(self->meanings[column], sqlite3_column_int64(self->statement, column));
        return weft_table_integer(sqlite3_column_int64(self->statement, column));
    case SQLITE_FLOAT:
        *kind = self->meanings[column] == WEFT_COLUMN_SHARE ? WEFT_COLUMN_SHARE : WEFT_COLUMN_REAL;
        return weft_table_real(sqlite3_column_double(self->statement, column));
    case SQLITE_TEXT:
        *kind = WEFT_COLUMN_TEXT;
        return weft_table_text((const char *)sqlite3_column_text(self->statement, column));
    default:
        *kind = WEFT_COLUMN_TEXT;
        return weft_table_text(spell_blob(self, column));
    }
}

gboolean
weft_sql_query_step(WeftSqlQuery *self, const WeftTableCell **cells, GError **error)
{
    int status = self->is_done ? SQLITE_DONE : sqlite3_step(self->statement);

    *cells = NULL;
    self->is_done = status != SQLITE_ROW;
    if (self->context.error != NULL || (status != SQLITE_ROW && status != SQLITE_DONE)) {
        weft_sql_explain(self->database, &self->context, &(WeftFilterSpan){0}, error);
        return FALSE;
    }
    if (self->is_done)
        return TRUE;
    g_ptr_array_set_size(self->blobs, 0);
    for (guint i = 0; i < self->n_columns; i++)
        self->cells[i] = read_cell(self, (int)i);
    *cells = self->cells;
    return TRUE;
}

static void
round_durations(WeftSqlQuery *self)
{
    for (guint i = 0; i < self->n_columns; i++) {
        if (self->meanings[i] == WEFT_COLUMN_DURATION && self->columns[i].kind == WEFT_COLUMN_REAL &&
            !self->cells[i].is_null && fabs(self->cells[i].real) < (double)WEFT_MAX_TIME_NS) {
            self->cells[i].integer = llround(self->cells[i].real);
            self->columns[i].kind = WEFT_COLUMN_DURATION;
        }
    }
}

WeftTable *
weft_sql_query_read_table(WeftSqlQuery *self, guint max_rows, gboolean is_for_people, GError **error)
{
    g_autoptr(WeftRowSpool) spool = weft_row_spool_new();

    weft_row_spool_set_columns(spool, self->columns, self->n_columns);
    for (guint i = 0; i < max_rows; i++) {
        const WeftTableCell *cells;

        if (!weft_sql_query_step(self, &cells, error))
            return NULL;
        if (cells == NULL)
            break;
        if (is_for_people)
            round_durations(self);
        if (!weft_row_spool_add(spool, cells, error))
            return NULL;
    }
    return weft_row_spool_finish(spool, error);
}

const char *const *
weft_sql_query_get_warnings(const WeftSqlQuery *self)
{
    return (const char *const *)self->context.warnings->pdata;
}
