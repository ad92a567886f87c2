#include "virtual-table.h"

#include "errors.h"
#include "sql-words.h"

#include <glib/gi18n.h>
#include <math.h>

/* Not an operator of SQLite's: an equality with every value of a list at once. */
#define OPERATOR_IN 1

/* Each has the affinity of its first word, and carries a kind through to the columns of a result. */
static const char *const types[] = {
    [WEFT_COLUMN_TEXT] = "TEXT",           [WEFT_COLUMN_ID] = "INTEGER",
    [WEFT_COLUMN_COUNT] = "INTEGER COUNT", [WEFT_COLUMN_DURATION] = "INTEGER DURATION",
    [WEFT_COLUMN_TIME] = "INTEGER TIME",   [WEFT_COLUMN_FLAG] = "INTEGER FLAG",
    [WEFT_COLUMN_REAL] = "REAL",           [WEFT_COLUMN_SHARE] = "REAL SHARE",
};

typedef struct {
    WeftSqlContext *context;
    WeftSqlSource source;
} Registration;

typedef struct sqlite3_index_constraint Constraint;

gboolean
weft_sql_type_get_kind(const char *type, WeftColumnKind *kind)
{
    for (guint i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_strcmp0(type, types[i]) == 0) {
            *kind = i;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean
weft_sql_check_has_run(const WeftExperiment *experiment, const WeftAnalysis *const *analyses, GError **error)
{
    gboolean has_run = analyses == NULL || analyses[0] == NULL;

    for (guint i = 0; !has_run && analyses[i] != NULL; i++)
        has_run = weft_analysis_count_results(analyses[i], experiment) > 0;
    if (has_run)
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE, _("The analysis %s has not run."), analyses[0]->id);
    return FALSE;
}

static const WeftSqlColumn *
get_column(const WeftSqlTable *self, int index)
{
    static const WeftSqlColumn row_id = {0};

    return index >= 0 ? &g_array_index(self->columns, WeftSqlColumn, index) : &row_id;
}

gboolean
weft_sql_table_has_column(const WeftSqlTable *self, const char *name)
{
    for (guint i = 0; i < self->columns->len; i++) {
        if (g_ascii_strcasecmp(get_column(self, (int)i)->name, name) == 0)
            return TRUE;
    }
    return FALSE;
}

void
weft_sql_table_add_column(WeftSqlTable *self, WeftSqlColumn column)
{
    g_autoptr(GString) name = g_string_new(column.name);

    while (weft_sql_table_has_column(self, name->str))
        g_string_prepend(name, "fields_");
    if (!g_hash_table_contains(self->context->columns, name->str))
        g_hash_table_add(self->context->columns, g_strdup(name->str));
    column.name = g_hash_table_lookup(self->context->columns, name->str);
    g_array_append_val(self->columns, column);
}

/* Takes @cause. */
static int
fail(WeftSqlTable *self, GError *cause)
{
    g_clear_error(&self->context->error);
    self->context->error = cause;
    self->context->culprit = weft_words_get(self->context->words, self->source.word)->text;
    return SQLITE_ERROR;
}

static int
declare(sqlite3 *database, const WeftSqlTable *self)
{
    sqlite3_str *text = sqlite3_str_new(database);

    sqlite3_str_appendall(text, "CREATE TABLE x(");
    for (guint i = 0; i < self->columns->len; i++) {
        const WeftSqlColumn *column = get_column(self, (int)i);

        sqlite3_str_appendf(text, "%s\"%w\" %s%s", i > 0 ? "," : "", column->name,
                            column->is_hidden || column->role == WEFT_SQL_ROLE_ARGUMENT ? "HIDDEN " : "",
                            column->is_untyped ? "" : types[column->kind]);
    }
    sqlite3_str_appendall(text, ")");

    int status = sqlite3_declare_vtab(database, sqlite3_str_value(text));

    sqlite3_free(sqlite3_str_finish(text));
    return status;
}

static int
close_table(sqlite3_vtab *base)
{
    WeftSqlTable *self = (WeftSqlTable *)base;

    self->source.class->clear(self);
    g_array_unref(self->columns);
    g_free(self);
    return SQLITE_OK;
}

static int
open_table(sqlite3 *database, void *data, G_GNUC_UNUSED int argc, G_GNUC_UNUSED const char *const *argv,
           sqlite3_vtab **base, G_GNUC_UNUSED char **message)
{
    const Registration *registration = data;
    WeftSqlTable *self = g_malloc0(registration->source.class->table_size);
    GError *cause = NULL;

    *self = (WeftSqlTable){.context = registration->context,
                           .source = registration->source,
                           .columns = g_array_new(FALSE, FALSE, sizeof(WeftSqlColumn))};

    int status = self->source.class->open(self, &cause) ? declare(database, self) : fail(self, cause);

    if (status == SQLITE_OK)
        *base = &self->base;
    else
        close_table(&self->base);
    return status;
}

/* What share of the rows a constraint is guessed to leave; 0 if it is of no use. */
static double
guess_share(sqlite3_index_info *plan, int index, WeftSqlRole role, double n_rows)
{
    int op = plan->aConstraint[index].op;
    gboolean is_equality = op == SQLITE_INDEX_CONSTRAINT_EQ;
    gboolean is_exact = g_ascii_strcasecmp(sqlite3_vtab_collation(plan, index), "binary") == 0;

    switch (role) {
    case WEFT_SQL_ROLE_START:
    case WEFT_SQL_ROLE_END:
        if (is_equality)
            return role == WEFT_SQL_ROLE_START ? 1 / n_rows : 0.5;
        return op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE ||
                       op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE
                   ? (role == WEFT_SQL_ROLE_START ? 0.02 : 0.5)
                   : 0;
    case WEFT_SQL_ROLE_NAME:
        if (op == SQLITE_INDEX_CONSTRAINT_GLOB || op == SQLITE_INDEX_CONSTRAINT_LIKE)
            return 0.2;
        return !is_exact ? 0 : is_equality ? 0.05 : op == SQLITE_INDEX_CONSTRAINT_NE ? 0.95 : 0;
    case WEFT_SQL_ROLE_KEY:
        return is_exact && is_equality ? 1 / sqrt(n_rows) : 0;
    case WEFT_SQL_ROLE_ARGUMENT:
        return is_equality ? 1 : 0;
    default:
        return 0;
    }
}

/* An argument that comes from another table makes that one go first. */
static gboolean
lacks_argument(const WeftSqlTable *self, const sqlite3_index_info *plan)
{
    for (const Constraint *each = plan->aConstraint; each < plan->aConstraint + plan->nConstraint; each++) {
        if (!each->usable && each->op == SQLITE_INDEX_CONSTRAINT_EQ &&
            get_column(self, each->iColumn)->role == WEFT_SQL_ROLE_ARGUMENT)
            return TRUE;
    }
    return FALSE;
}

/* Only one key is looked up. One that is no constant comes from a join, whose inner loop has most to gain. */
static int
choose_key(const WeftSqlTable *self, sqlite3_index_info *plan)
{
    int best = -1, best_rank = 0;

    for (int i = 0; i < plan->nConstraint; i++) {
        const WeftSqlColumn *column = get_column(self, plan->aConstraint[i].iColumn);
        sqlite3_value *constant;

        if (!plan->aConstraint[i].usable || column->role != WEFT_SQL_ROLE_KEY ||
            guess_share(plan, i, column->role, 1) == 0)
            continue;

        int rank = g_str_equal(column->name, "host")                         ? 1
                   : sqlite3_vtab_rhs_value(plan, i, &constant) == SQLITE_OK ? 2
                                                                             : 3;

        if (rank > best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

/* The plan's text has a column and an operator for each value that a scan is given. */
static int
plan_scan(sqlite3_vtab *base, sqlite3_index_info *plan)
{
    WeftSqlTable *self = (WeftSqlTable *)base;
    g_autoptr(GString) steps = g_string_new(NULL);
    double n_rows = MAX(self->n_rows, 1), n_left = n_rows;
    int key = choose_key(self, plan), n_values = 0;

    if (lacks_argument(self, plan))
        return SQLITE_CONSTRAINT;
    for (int i = 0; i < plan->nConstraint; i++) {
        const Constraint *constraint = &plan->aConstraint[i];
        WeftSqlRole role = get_column(self, constraint->iColumn)->role;
        double share = constraint->usable ? guess_share(plan, i, role, n_rows) : 0;

        if (share == 0 || (role == WEFT_SQL_ROLE_KEY && i != key))
            continue;
        n_left *= share;
        plan->aConstraintUsage[i].argvIndex = ++n_values;
        g_string_append_printf(steps, "%d:%d ", constraint->iColumn,
                               role == WEFT_SQL_ROLE_NAME && sqlite3_vtab_in(plan, i, TRUE) ? OPERATOR_IN
                                                                                            : constraint->op);
    }
    plan->orderByConsumed = self->is_in_order && plan->nOrderBy == 1 && !plan->aOrderBy->desc &&
                            get_column(self, plan->aOrderBy->iColumn)->role == WEFT_SQL_ROLE_START;
    plan->estimatedRows = (sqlite3_int64)ceil(n_left);
    plan->estimatedCost = n_left + log2(n_rows) + 1;
    plan->idxStr = sqlite3_mprintf("%s", steps->str);
    plan->needToFreeIdxStr = TRUE;
    return SQLITE_OK;
}

/* Text is left to SQLite, whose conversions depend on where it comes from. */
static void
narrow(WeftRange *bounds, int op, sqlite3_value *value)
{
    int type = sqlite3_value_type(value);

    if (type == SQLITE_NULL)
        bounds->end_ns = bounds->start_ns;
    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        return;

    /* It has been cut to a whole number, so the truth lies within one of it. */
    gint64 slack = type == SQLITE_FLOAT;
    gint64 time_ns = CLAMP(sqlite3_value_int64(value), -WEFT_MAX_TIME_NS - 1, WEFT_MAX_TIME_NS + 1);

    if (op != SQLITE_INDEX_CONSTRAINT_LT && op != SQLITE_INDEX_CONSTRAINT_LE)
        bounds->start_ns = MAX(bounds->start_ns, time_ns + (op == SQLITE_INDEX_CONSTRAINT_GT) - slack);
    if (op != SQLITE_INDEX_CONSTRAINT_GT && op != SQLITE_INDEX_CONSTRAINT_GE)
        bounds->end_ns = MIN(bounds->end_ns, time_ns + (op != SQLITE_INDEX_CONSTRAINT_LT) + slack);
}

static const char *
get_text(sqlite3_value *value)
{
    return sqlite3_value_type(value) == SQLITE_TEXT ? (const char *)sqlite3_value_text(value) : NULL;
}

static void
add_name_test(WeftSqlWish *wish, int op, sqlite3_value *value)
{
    if (op == OPERATOR_IN && wish->names->len == 0) {
        sqlite3_value *member;

        for (int status = sqlite3_vtab_in_first(value, &member); status == SQLITE_OK;
             status = sqlite3_vtab_in_next(value, &member)) {
            if (get_text(member) == NULL) {
                g_ptr_array_set_size(wish->names, 0);
                return;
            }
            g_ptr_array_add(wish->names, g_strdup(get_text(member)));
        }
    } else if (op != OPERATOR_IN && sqlite3_value_type(value) == SQLITE_NULL) {
        wish->starts.end_ns = wish->starts.start_ns;
    } else if (op == OPERATOR_IN || get_text(value) == NULL) {
        return;
    } else if (op != SQLITE_INDEX_CONSTRAINT_EQ) {
        const char *sign = op == SQLITE_INDEX_CONSTRAINT_NE ? "!" : op == SQLITE_INDEX_CONSTRAINT_GLOB ? "*" : "%";

        g_ptr_array_add(wish->patterns, g_strconcat(sign, get_text(value), NULL));
    } else if (wish->names->len == 0) {
        g_ptr_array_add(wish->names, g_strdup(get_text(value)));
    }
}

gboolean
weft_sql_wish_takes_name(const WeftSqlWish *self, const char *name)
{
    for (guint i = 0; i < self->patterns->len; i++) {
        const char *test = self->patterns->pdata[i];

        if (*test == '!'   ? g_str_equal(test + 1, name)
            : *test == '*' ? sqlite3_strglob(test + 1, name) != 0
                           : sqlite3_strlike(test + 1, name, 0) != 0)
            return FALSE;
    }
    return self->names->len == 0 || g_strv_contains((const char *const *)self->names->pdata, name);
}

static void
add_constraint(WeftSqlWish *wish, const WeftSqlTable *table, int column, int op, sqlite3_value *value)
{
    switch (get_column(table, column)->role) {
    case WEFT_SQL_ROLE_START:
        narrow(&wish->starts, op, value);
        break;
    case WEFT_SQL_ROLE_END:
        narrow(&wish->ends, op, value);
        break;
    case WEFT_SQL_ROLE_NAME:
        add_name_test(wish, op, value);
        break;
    case WEFT_SQL_ROLE_KEY:
        wish->key_column = (guint)column;
        wish->key = value;
        break;
    default:
        if (sqlite3_value_type(value) != SQLITE_NULL)
            g_ptr_array_add(wish->arguments, g_strdup((const char *)sqlite3_value_text(value)));
    }
}

static int
advance(sqlite3_vtab_cursor *base)
{
    WeftSqlCursor *cursor = (WeftSqlCursor *)base;

    cursor->is_done = !((WeftSqlTable *)base->pVtab)->source.class->next(cursor);
    return SQLITE_OK;
}

static int
start_scan(sqlite3_vtab_cursor *base, G_GNUC_UNUSED int number, const char *steps, int n_values, sqlite3_value **values)
{
    static const WeftRange always = {-WEFT_MAX_TIME_NS - 2, WEFT_MAX_TIME_NS + 2};
    WeftSqlTable *table = (WeftSqlTable *)base->pVtab;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    WeftSqlWish wish = {always, always, names, patterns, arguments};
    GError *cause = NULL;
    char *at = (char *)steps;

    for (int i = 0; i < n_values; i++) {
        int column = (int)strtol(at, &at, 10);

        add_constraint(&wish, table, column, (int)strtol(at + 1, &at, 10), values[i]);
    }

    /* A scan may cost far more than the steps by which SQLite measures when to ask. */
    if (g_cancellable_set_error_if_cancelled(table->context->request.cancellable, &cause) ||
        !table->source.class->seek((WeftSqlCursor *)base, &wish, &cause))
        return fail(table, cause);
    return advance(base);
}

static int
open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **cursor)
{
    *cursor = g_malloc0(((WeftSqlTable *)base)->source.class->cursor_size);
    return SQLITE_OK;
}

static int
close_cursor(sqlite3_vtab_cursor *base)
{
    const WeftSqlTableClass *class = ((WeftSqlTable *)base->pVtab)->source.class;

    if (class->clear_cursor != NULL)
        class->clear_cursor((WeftSqlCursor *)base);
    g_free(base);
    return SQLITE_OK;
}

static int
is_done(sqlite3_vtab_cursor *base)
{
    return ((WeftSqlCursor *)base)->is_done;
}

static int
read_column(sqlite3_vtab_cursor *base, sqlite3_context *out, int column)
{
    ((WeftSqlTable *)base->pVtab)->source.class->read((WeftSqlCursor *)base, (guint)column, out);
    return SQLITE_OK;
}

static int
get_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *row_id)
{
    *row_id = ((WeftSqlCursor *)base)->row_id;
    return SQLITE_OK;
}

void
weft_sql_table_register(sqlite3 *database, WeftSqlContext *context, WeftSqlSource source)
{
    static const sqlite3_module module = {
        .xConnect = open_table,
        .xBestIndex = plan_scan,
        .xDisconnect = close_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start_scan,
        .xNext = advance,
        .xEof = is_done,
        .xColumn = read_column,
        .xRowid = get_row_id,
    };

    sqlite3_create_module_v2(database, weft_words_get(context->words, source.word)->text, &module,
                             g_memdup2(&(Registration){context, source}, sizeof(Registration)), g_free);
}
