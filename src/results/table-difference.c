#include "table-difference.h"

#include "column-roles.h"
#include "errors.h"
#include "named-cells.h"
#include "order.h"

#include <glib/gi18n.h>
#include <math.h>

#define ROWS_BETWEEN_CHECKS 4096

/* A column that both sides have. */
typedef struct {
    WeftTableColumn about;
    WeftColumnRole role;
    guint places[WEFT_N_SIDES]; /* in their tables */
} Column;

typedef struct {
    gint64 n_rows;
    double weight; /* of the row that the lead is from */
    WeftLead lead;
    WeftTableCell *amounts;
} Half;

/* All the rows with one key. */
typedef struct {
    Half halves[WEFT_N_SIDES];
    double size;           /* of the leading difference; -1 if there is none */
    WeftTableCell cells[]; /* the keys, then each half's amounts */
} Group;

typedef struct {
    WeftTableDifference *out;
    const WeftTable *tables[WEFT_N_SIDES];
    GArray *keys;    /* of Column */
    GArray *amounts; /* likewise */
    GHashTable *known;
    GPtrArray *groups;
} Join;

static const Column *
get_column(const GArray *columns, guint index)
{
    return &g_array_index(columns, Column, index);
}

static gboolean
is_called(const WeftTableColumn *column, const char *typed)
{
    return g_str_has_prefix(column->name, typed) &&
           (column->name[strlen(typed)] == '\0' || g_str_equal(column->name + strlen(typed), "_ns"));
}

static gboolean
fail_for_measure(const Join *self, const char *measure, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < self->amounts->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", get_column(self->amounts, i)->about.name);
    if (names->len == 0)
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("this table has no amounts to compare"));
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("“%s” is not an amount that both sides have; choose the measure from: %s"), measure, names->str);
    return FALSE;
}

/* Some columns come and go with what a table holds, so a side with no rows has no say. */
static gboolean
choose_columns(Join *self, WeftDifferenceRules rules, GError **error)
{
    const WeftTable *model = self->tables[weft_table_get_n_rows(self->tables[WEFT_BEFORE]) == 0];
    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(model, &n_columns);
    g_autofree WeftColumnRole *roles = weft_columns_dup_roles(columns, n_columns);
    guint usual = weft_columns_find_measure(columns, roles, n_columns);
    const char *measure = rules.measure != NULL && *rules.measure != '\0' ? rules.measure
                          : usual != G_MAXUINT                            ? columns[usual].name
                                                                          : "";

    self->out->measure = G_MAXUINT;
    for (guint i = 0; i < n_columns; i++) {
        Column column = {columns[i], roles[i]};
        gboolean is_shared = TRUE;

        for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
            column.places[side] = weft_table_find_column(self->tables[side], columns[i].name, columns[i].kind);
            is_shared &= column.places[side] != WEFT_NO_COLUMN || weft_table_get_n_rows(self->tables[side]) == 0;
        }
        if (!is_shared || roles[i] == WEFT_ROLE_NONE || (rules.ignores_hosts && weft_column_names_hosts(&columns[i])))
            continue;
        if (roles[i] != WEFT_ROLE_KEY && self->out->measure == G_MAXUINT && is_called(&columns[i], measure))
            self->out->measure = self->amounts->len;
        g_array_append_val(roles[i] == WEFT_ROLE_KEY ? self->keys : self->amounts, column);
    }
    return self->out->measure != G_MAXUINT || fail_for_measure(self, measure, error);
}

static double
get_number(const Column *column, WeftTableCell cell)
{
    return weft_column_kind_is_real(column->about.kind) ? cell.real : (double)cell.integer;
}

static void
spell_key(const Join *self, WeftSide side, guint row, GString *key)
{
    g_string_truncate(key, 0);
    for (guint i = 0; i < self->keys->len; i++) {
        const Column *column = get_column(self->keys, i);
        WeftTableCell cell = weft_table_get_cell(self->tables[side], row, column->places[side]);

        if (cell.is_null)
            g_string_append_c(key, '-');
        else if (column->about.kind == WEFT_COLUMN_TEXT)
            g_string_append_printf(key, "%zu:%s", strlen(cell.text), cell.text);
        else
            g_string_append_printf(key, "%" G_GINT64_FORMAT ",", cell.integer);
    }
}

static Group *
add_group(Join *self, WeftSide side, guint row, const char *key)
{
    guint n_keys = self->keys->len, n_amounts = self->amounts->len;
    Group *group = g_malloc0(sizeof *group + (n_keys + WEFT_N_SIDES * n_amounts) * sizeof group->cells[0]);

    for (guint i = 0; i < n_keys; i++) {
        const Column *column = get_column(self->keys, i);
        WeftTableCell *cell = &group->cells[i];

        *cell = weft_table_get_cell(self->tables[side], row, column->places[side]);
        if (!cell->is_null && column->about.kind == WEFT_COLUMN_TEXT)
            cell->text = g_string_chunk_insert(self->out->texts, cell->text);
    }
    group->halves[WEFT_BEFORE].amounts = group->cells + n_keys;
    group->halves[WEFT_AFTER].amounts = group->cells + n_keys + n_amounts;
    g_hash_table_insert(self->known, g_strdup(key), group);
    g_ptr_array_add(self->groups, group);
    return group;
}

/* @a plus @b times @sign. Threads that last for centuries, as in a damaged trace, must not wrap round. */
static WeftTableCell
add_cells(const Column *column, WeftTableCell a, WeftTableCell b, int sign)
{
    if (weft_column_kind_is_real(column->about.kind))
        return weft_table_real(a.real + sign * b.real);

    __extension__ __int128 sum = (__extension__(__int128) b.integer) * sign + a.integer;

    return weft_table_integer((gint64)CLAMP(sum, -G_MAXINT64, G_MAXINT64));
}

static WeftTableCell
merge_cells(const Column *column, WeftTableCell a, WeftTableCell b)
{
    if (column->role == WEFT_ROLE_ALONE)
        return weft_table_null();
    if (a.is_null || b.is_null)
        return a.is_null ? b : a;
    if (column->role == WEFT_ROLE_SUM)
        return add_cells(column, a, b, 1);
    return (get_number(column, b) > get_number(column, a)) == (column->role == WEFT_ROLE_MOST) ? b : a;
}

static const char *
keep_text(Join *self, const char *text)
{
    return text != NULL ? g_string_chunk_insert_const(self->out->texts, text) : NULL;
}

/* The cells that say whose a row is are about to be left behind, so its lead takes them along. */
static WeftLead
take_lead(Join *self, const WeftTable *table, guint row, WeftLead lead)
{
    WeftTableCell tid = weft_table_get_named_integer(table, row, "tid");
    WeftTableCell host = weft_table_get_named_text(table, row, "host");

    if (lead.tid == 0 && !tid.is_null)
        lead.tid = (gint32)tid.integer;
    lead.part = keep_text(self, lead.part == NULL && !host.is_null ? host.text : lead.part);
    lead.function = keep_text(self, lead.function);
    return lead;
}

static void
add_row(Join *self, Half *half, WeftSide side, guint row)
{
    const WeftTable *table = self->tables[side];
    WeftLead lead = weft_table_get_lead(table, row);
    double weight = (double)weft_range_length(lead.range);

    for (guint i = 0; i < self->amounts->len; i++) {
        const Column *column = get_column(self->amounts, i);
        WeftTableCell cell = weft_table_get_cell(table, row, column->places[side]);

        half->amounts[i] = half->n_rows == 0 ? cell : merge_cells(column, half->amounts[i], cell);
        if (i == self->out->measure && lead.kind != WEFT_LEAD_RANGE && !cell.is_null)
            weight = get_number(column, cell);
    }
    if (half->n_rows++ == 0 || weight > half->weight) {
        half->weight = weight;
        half->lead = take_lead(self, table, row, lead);
    }
}

static gboolean
add_side(Join *self, WeftSide side, GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) key = g_string_new(NULL);

    for (guint row = 0; row < weft_table_get_n_rows(self->tables[side]); row++) {
        if (row % ROWS_BETWEEN_CHECKS == 0 && g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        spell_key(self, side, row, key);

        Group *group = g_hash_table_lookup(self->known, key->str);

        add_row(self, &(group != NULL ? group : add_group(self, side, row, key->str))->halves[side], side, row);
    }
    return TRUE;
}

static WeftTableCell
subtract(const Join *self, const Group *group, guint amount)
{
    WeftTableCell before = group->halves[WEFT_BEFORE].amounts[amount],
                  after = group->halves[WEFT_AFTER].amounts[amount];

    return before.is_null || after.is_null ? weft_table_null()
                                           : add_cells(get_column(self->amounts, amount), after, before, -1);
}

static int
compare_sizes(gconstpointer a, gconstpointer b)
{
    double first = (*(const Group *const *)a)->size, second = (*(const Group *const *)b)->size;

    return WEFT_COMPARE(second, first);
}

static void
rank_groups(Join *self)
{
    for (guint i = 0; i < self->groups->len; i++) {
        Group *group = self->groups->pdata[i];
        WeftTableCell difference = subtract(self, group, self->out->measure);
        double size = fabs(get_number(get_column(self->amounts, self->out->measure), difference));

        group->size = difference.is_null || isnan(size) ? -1 : size;
    }
    g_ptr_array_sort(self->groups, compare_sizes);
}

/* The amount at a @place in the table, where the leading one has moved to the front. */
static guint
get_amount_at(const Join *self, guint place)
{
    return place == 0 ? self->out->measure : place - (place <= self->out->measure);
}

/* Of the amounts that do not lead, people are only shown the differences. */
static void
describe_amount(Join *self, const WeftTableColumn *amount, gboolean leads, GArray *columns)
{
    g_autofree char *before = g_strconcat("before_", amount->name, NULL);
    g_autofree char *after = g_strconcat("after_", amount->name, NULL);
    g_autofree char *difference = g_strconcat("difference_", amount->name, NULL);
    /* Translators: as in "Running Before". */
    g_autofree char *first_title = g_strdup_printf(_("%s Before"), _(amount->title));
    g_autofree char *short_title = g_strconcat("Δ ", _(amount->title), NULL);
    const WeftTableColumn described[] = {
        {keep_text(self, before), keep_text(self, first_title), amount->kind, .is_for_programs = !leads},
        {keep_text(self, after), N_("After"), amount->kind, .is_for_programs = !leads},
        {keep_text(self, difference), leads ? N_("Difference") : keep_text(self, short_title), amount->kind,
         .is_difference = TRUE},
        {"change", N_("Change"), WEFT_COLUMN_SHARE, .is_difference = TRUE},
    };

    g_array_append_vals(columns, described, G_N_ELEMENTS(described) - !leads);
}

static WeftTable *
make_table(Join *self)
{
    static const WeftTableColumn last[] = {
        {"before_rows", "before_rows", WEFT_COLUMN_COUNT, .is_for_programs = TRUE},
        {"after_rows", "after_rows", WEFT_COLUMN_COUNT, .is_for_programs = TRUE},
    };
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(WeftTableColumn));

    for (guint i = 0; i < self->keys->len; i++)
        g_array_append_vals(columns, &get_column(self->keys, i)->about, 1);
    for (guint i = 0; i < self->amounts->len; i++) {
        WeftTableColumn amount = get_column(self->amounts, i)->about;

        amount.name = keep_text(self, amount.name);
        amount.title = keep_text(self, amount.title);
        g_array_append_val(self->out->amounts, amount);
        describe_amount(self, &get_column(self->amounts, get_amount_at(self, i))->about, i == 0, columns);
    }
    g_array_append_vals(columns, last, G_N_ELEMENTS(last));
    return weft_table_new_with_copies((const WeftTableColumn *)columns->data, columns->len);
}

static void
append_group(const Join *self, const Group *group, WeftTableCell *cells)
{
    guint count = self->keys->len;

    memcpy(cells, group->cells, count * sizeof *cells);
    for (guint i = 0; i < self->amounts->len; i++) {
        guint amount = get_amount_at(self, i);
        const Column *column = get_column(self->amounts, amount);
        WeftTableCell before = group->halves[WEFT_BEFORE].amounts[amount], difference = subtract(self, group, amount);

        cells[count++] = before;
        cells[count++] = group->halves[WEFT_AFTER].amounts[amount];
        cells[count++] = difference;
        if (i == 0)
            cells[count++] = difference.is_null || get_number(column, before) == 0
                                 ? weft_table_null()
                                 : weft_table_real(get_number(column, difference) / fabs(get_number(column, before)));
    }
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
        cells[count++] = weft_table_integer(group->halves[side].n_rows);
    weft_table_append(self->out->table, cells);

    /* A row's own lead stays with it through sorting and filtering, and says where its two are. */
    weft_table_set_lead(self->out->table, (WeftLead){.key = self->out->leads->len});
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
        g_array_append_vals(self->out->leads, &group->halves[side].lead, 1);
}

WeftTableDifference *
weft_table_difference_new(const WeftTable *before, const WeftTable *after, WeftDifferenceRules rules, GError **error)
{
    g_autoptr(WeftTableDifference) self = g_new(WeftTableDifference, 1);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Column));
    g_autoptr(GArray) amounts = g_array_new(FALSE, FALSE, sizeof(Column));
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
    Join join = {self, {before, after}, keys, amounts, known, groups};
    guint n_columns;

    *self = (WeftTableDifference){.amounts = g_array_new(FALSE, FALSE, sizeof(WeftTableColumn)),
                                  .leads = g_array_new(FALSE, FALSE, sizeof(WeftLead)),
                                  .texts = g_string_chunk_new(4096)};
    if (!choose_columns(&join, rules, error) || !add_side(&join, WEFT_BEFORE, rules.cancellable, error) ||
        !add_side(&join, WEFT_AFTER, rules.cancellable, error))
        return NULL;
    rank_groups(&join);
    self->n_keys = keys->len;
    self->table = make_table(&join);
    weft_table_get_columns(self->table, &n_columns);

    g_autofree WeftTableCell *cells = g_new(WeftTableCell, n_columns);

    for (guint i = 0; i < groups->len; i++)
        append_group(&join, groups->pdata[i], cells);
    return g_steal_pointer(&self);
}

void
weft_table_difference_free(WeftTableDifference *self)
{
    g_clear_pointer(&self->table, weft_table_free);
    g_array_unref(self->amounts);
    g_array_unref(self->leads);
    g_string_chunk_free(self->texts);
    g_free(self);
}

WeftLead
weft_table_difference_get_lead(const WeftTableDifference *self, guint row, WeftSide side)
{
    return g_array_index(self->leads, WeftLead, weft_table_get_lead(self->table, row).key + side);
}
