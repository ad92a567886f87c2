/* Any table of the catalog. Its settings are its arguments, as in jobs('thread=control'). */
#include "errors.h"
#include "output-settings.h"
#include "radix-sort.h"
#include "segments/segment-outputs.h"
#include "settings.h"
#include "sql-words.h"
#include "virtual-table.h"

#include <glib/gi18n.h>

#define MAX_ARGUMENTS 12

/* The table as some arguments make it. */
typedef struct {
    GStrv arguments;
    WeftOutput *output;
    WeftTable *table;
    guint number;
    guint n_columns;
    guint n_lookups;
    WeftSortItem **indexes; /* by column: its rows in order of their keys, or NULL until it is looked up */
} Variant;

typedef struct {
    WeftSqlTable base;
    GHashTable *variants; /* by their arguments, with a line each */
    const Variant *first; /* whose columns all have */
    guint start_column;
} Table;

typedef struct {
    WeftSqlCursor base;
    const Variant *variant;
    const WeftSortItem *index; /* or NULL, where a place is a row */
    guint next_place, end_place;
    guint row;
} Cursor;

static void
variant_free(gpointer data)
{
    Variant *self = data;

    for (guint i = 0; i < self->n_columns; i++)
        g_free(self->indexes[i]);
    g_free(self->indexes);
    g_clear_pointer(&self->table, weft_table_free);
    weft_output_free(self->output);
    g_strfreev(self->arguments);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variant, variant_free)

char *
weft_output_dup_setting_keys(const WeftOutput *output)
{
    GString *keys = g_string_new(NULL);

    for (const WeftOutputParameter *const *each = output->parameters; each != NULL && *each != NULL; each++)
        g_string_append_printf(keys, "%s%s", keys->len > 0 ? ", " : "", (*each)->base.key);
    return g_string_free(keys, keys->len == 0);
}

static gboolean
fail_as_no_setting(const WeftOutput *output, const char *argument, GError **error)
{
    g_autofree char *keys = weft_output_dup_setting_keys(output);

    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("“%s” is not KEY=VALUE with a setting of %s: %s"), argument,
                output->id, keys);
    return FALSE;
}

static gboolean
fill_settings(const WeftOutput *output, const WeftSqlRequest *request, const char *const *arguments, GError **error)
{
    for (const WeftOutputParameter *const *each = output->parameters; each != NULL && *each != NULL; each++) {
        const char *key = (*each)->base.key;
        const char *value = request->settings != NULL ? g_hash_table_lookup(request->settings, key) : NULL;

        if (value != NULL)
            weft_output_settings_take(output->settings, key, g_strdup(value));
        else if (*each == &weft_during_parameter &&
                 !weft_range_equal(request->range, weft_experiment_get_range(request->experiment)))
            weft_output_settings_take(output->settings, key,
                                      g_strdup_printf("%" G_GINT64_FORMAT "..%" G_GINT64_FORMAT,
                                                      request->range.start_ns, request->range.end_ns));
    }
    for (; *arguments != NULL; arguments++) {
        g_auto(GStrv) pair = g_strsplit(*arguments, "=", 2);

        if (g_strv_length(pair) < 2 || weft_output_find_parameter(output, pair[0]) == NULL)
            return fail_as_no_setting(output, *arguments, error);
        weft_output_settings_take(output->settings, pair[0], g_strdup(pair[1]));
    }
    return weft_settings_check(output->settings, NULL, (const WeftOutput *[]){output, NULL}, error);
}

/* As weft_output_check_needs(), in the words of a query. */
static gboolean
check_needs(const WeftOutput *output, GError **error)
{
    if (weft_output_check_needs(output, NULL))
        return TRUE;

    g_autofree char *name = weft_sql_name_dup_plain(output->id);
    g_autoptr(GString) ways = g_string_new(NULL);

    for (const WeftOutputParameter *const *each = output->parameters; *each != NULL; each++) {
        if ((*each)->is_needed)
            g_string_append_printf(ways, "%s%s('%s=%s')", ways->len > 0 ? _(" or ") : "", name, (*each)->base.key,
                                   (*each)->placeholder != NULL ? (*each)->placeholder : _("NAME"));
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("%s needs a setting: %s"), name, ways->str);
    return FALSE;
}

/* An end that was not asked for is that of what the settings are about. */
static WeftRange
choose_range(const WeftOutput *output, const WeftSqlRequest *request)
{
    WeftRange whole = weft_experiment_get_range(request->experiment);
    WeftRange own = output->get_range != NULL ? output->get_range(output, request->experiment) : whole;

    return (WeftRange){request->range.start_ns == whole.start_ns ? own.start_ns : request->range.start_ns,
                       request->range.end_ns == whole.end_ns ? own.end_ns : request->range.end_ns};
}

static Variant *
variant_new(const WeftSqlTable *table, const char *const *arguments, GError **error)
{
    const WeftSqlRequest *request = &table->context->request;
    g_autoptr(GHashTable) settings = weft_output_settings_new();
    g_autoptr(Variant) self = g_new0(Variant, 1);
    const WeftOutput *output = self->output =
        weft_output_new_with(table->source.output, settings, request->cancellable);

    if (!weft_output_check(output, request->experiment, error) || !fill_settings(output, request, arguments, error) ||
        !check_needs(output, error) || !weft_sql_check_has_run(request->experiment, output->analyses, error) ||
        !weft_output_check_settings(output, request->experiment, error))
        return NULL;
    self->table = output->build_table(output, request->experiment, choose_range(output, request));
    if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
        return NULL;
    if (output->add_warnings != NULL)
        output->add_warnings(output, request->experiment, table->context->warnings);
    weft_table_get_columns(self->table, &self->n_columns);
    self->indexes = g_new0(WeftSortItem *, self->n_columns);
    self->arguments = g_strdupv((GStrv)arguments);
    return g_steal_pointer(&self);
}

static const WeftTableColumn *
get_column(const Variant *variant, guint index)
{
    guint n_columns;

    return &weft_table_get_columns(variant->table, &n_columns)[index];
}

static gboolean
have_same_columns(const Variant *a, const Variant *b)
{
    gboolean is_same = a->n_columns == b->n_columns;

    for (guint i = 0; is_same && i < a->n_columns; i++)
        is_same = g_str_equal(get_column(a, i)->name, get_column(b, i)->name);
    return is_same;
}

static Variant *
find_variant(Table *self, const char *const *arguments, GError **error)
{
    g_autofree char *key = g_strjoinv("\n", (GStrv)arguments);
    Variant *variant = g_hash_table_lookup(self->variants, key);

    if (variant != NULL || (variant = variant_new(&self->base, arguments, error)) == NULL)
        return variant;
    variant->number = g_hash_table_size(self->variants);
    g_hash_table_insert(self->variants, g_steal_pointer(&key), variant);
    if (self->first == NULL || have_same_columns(self->first, variant))
        return variant;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("%s has other columns with each of its settings in this query"), self->base.source.output->id);
    return NULL;
}

/* Columns depend on settings, which SQLite only passes once it knows the columns. */
static GPtrArray *
peek_at_arguments(const WeftSqlTable *table)
{
    GPtrArray *arguments = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    const GArray *words = table->context->words;
    guint at = table->source.word + 1;

    for (; table->source.output->parameters != NULL && weft_words_has(words, at, arguments->len == 0 ? "(" : ",") &&
           weft_words_get(words, at + 1)->kind == WEFT_WORD_STRING;
         at += 2)
        g_ptr_array_add(arguments, weft_words_get(words, at + 1)->text);
    return arguments;
}

static gboolean
open_table(WeftSqlTable *base, GError **error)
{
    Table *self = (Table *)base;
    const WeftOutput *output = base->source.output;
    g_autoptr(GPtrArray) arguments = peek_at_arguments(base);

    self->variants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, variant_free);
    self->first = find_variant(self, (const char *const *)arguments->pdata, error);
    if (self->first == NULL)
        return FALSE;
    base->n_rows = weft_table_get_n_rows(self->first->table);
    base->is_in_order = weft_output_tabulates_segments(output) && g_str_equal(output->id, output->family);
    for (guint i = 0; i < self->first->n_columns; i++) {
        const WeftTableColumn *column = get_column(self->first, i);
        WeftSqlRole role = weft_column_kind_is_real(column->kind) ? WEFT_SQL_ROLE_NONE : WEFT_SQL_ROLE_KEY;

        if (base->is_in_order && g_str_equal(column->name, "start_ns")) {
            role = WEFT_SQL_ROLE_START;
            self->start_column = i;
        }
        weft_sql_table_add_column(base, (WeftSqlColumn){column->name, column->kind, role});
    }
    for (guint i = 0; output->parameters != NULL && i < MAX_ARGUMENTS; i++) {
        g_autofree char *name = g_strdup_printf("setting_%u", i + 1);

        weft_sql_table_add_column(base, (WeftSqlColumn){name, WEFT_COLUMN_TEXT, WEFT_SQL_ROLE_ARGUMENT});
    }
    return TRUE;
}

static void
clear_table(WeftSqlTable *base)
{
    g_hash_table_unref(((Table *)base)->variants);
}

static WeftSortItem *
build_index(const Variant *variant, guint column)
{
    guint n_rows = weft_table_get_n_rows(variant->table);
    WeftSortItem *items = weft_sort_items_new(n_rows);
    gboolean is_text = get_column(variant, column)->kind == WEFT_COLUMN_TEXT;

    for (guint row = 0; row < n_rows; row++) {
        WeftTableCell cell = weft_table_get_cell(variant->table, row, column);

        items[row] = (WeftSortItem){cell.is_null ? 0 : is_text ? g_str_hash(cell.text) : (guint64)cell.integer, row};
    }
    weft_radix_sort(items, n_rows);
    return items;
}

static guint
get_row(const Cursor *self, guint place)
{
    return self->index != NULL ? self->index[place].tag : place;
}

static guint64
get_key(const Cursor *self, guint place)
{
    return self->index[place].key;
}

static guint64
get_start(const Cursor *self, guint place)
{
    guint column = ((const Table *)self->base.base.pVtab)->start_column;

    return weft_sort_key_of_signed(weft_table_get_cell(self->variant->table, get_row(self, place), column).integer);
}

/* Keeps the places whose keys, which rise, are from @least to @most. */
static void
bisect(Cursor *self, guint64 (*get)(const Cursor *self, guint place), guint64 least, guint64 most)
{
    for (guint high = self->end_place; self->next_place < high;) {
        guint middle = self->next_place + (high - self->next_place) / 2;

        if (get(self, middle) < least)
            self->next_place = middle + 1;
        else
            high = middle;
    }
    for (guint low = self->next_place; low < self->end_place;) {
        guint middle = low + (self->end_place - low) / 2;

        if (get(self, middle) <= most)
            low = middle + 1;
        else
            self->end_place = middle;
    }
}

/* SQLite makes no index of its own for a join with such a table. One look-up alone is quicker without. */
static void
look_up(Cursor *self, Variant *variant, guint column, sqlite3_value *value)
{
    WeftColumnKind kind = get_column(variant, column)->kind;
    int type = sqlite3_value_type(value);

    if (type == SQLITE_NULL)
        self->end_place = 0;
    if (weft_column_kind_is_real(kind) || type != (kind == WEFT_COLUMN_TEXT ? SQLITE_TEXT : SQLITE_INTEGER) ||
        variant->n_lookups++ == 0)
        return;
    if (variant->indexes[column] == NULL)
        variant->indexes[column] = build_index(variant, column);

    guint64 key = type == SQLITE_TEXT ? g_str_hash(sqlite3_value_text(value)) : (guint64)sqlite3_value_int64(value);

    self->index = variant->indexes[column];
    bisect(self, get_key, key, key);
}

static gboolean
seek(WeftSqlCursor *base, const WeftSqlWish *wish, GError **error)
{
    Cursor *self = (Cursor *)base;
    Table *table = (Table *)base->base.pVtab;
    Variant *variant = find_variant(table, (const char *const *)wish->arguments->pdata, error);

    if (variant == NULL)
        return FALSE;
    *self = (Cursor){*base, variant, .end_place = weft_table_get_n_rows(variant->table)};
    if (wish->key != NULL && self->end_place > 0)
        look_up(self, variant, wish->key_column, wish->key);
    if (table->base.is_in_order)
        bisect(self, get_start, weft_sort_key_of_signed(wish->starts.start_ns),
               weft_sort_key_of_signed(wish->starts.end_ns - 1));
    return TRUE;
}

static gboolean
next(WeftSqlCursor *base)
{
    Cursor *self = (Cursor *)base;

    if (self->next_place == self->end_place)
        return FALSE;
    self->row = get_row(self, self->next_place++);
    base->row_id = (gint64)self->variant->number << 32 | self->row;
    return TRUE;
}

static void
read_column(WeftSqlCursor *base, guint column, sqlite3_context *out)
{
    const Cursor *self = (Cursor *)base;
    const Variant *variant = self->variant;

    if (column >= variant->n_columns) {
        if (column - variant->n_columns < g_strv_length(variant->arguments))
            sqlite3_result_text(out, variant->arguments[column - variant->n_columns], -1, SQLITE_STATIC);
        return;
    }

    WeftTableCell cell = weft_table_get_cell(variant->table, self->row, column);
    WeftColumnKind kind = get_column(variant, column)->kind;

    if (cell.is_null)
        return;
    if (kind == WEFT_COLUMN_TEXT)
        sqlite3_result_text(out, cell.text, -1, SQLITE_STATIC);
    else if (weft_column_kind_is_real(kind))
        sqlite3_result_double(out, cell.real);
    else
        sqlite3_result_int64(out, kind == WEFT_COLUMN_FLAG ? cell.integer != 0 : cell.integer);
}

const WeftSqlTableClass weft_output_table_class = {
    sizeof(Table), sizeof(Cursor), open_table, clear_table, seek, next, read_column,
};
