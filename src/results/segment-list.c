#include "radix-sort.h"
#include "segment-tables.h"

#include <glib/gi18n.h>

#define BIT(kind) (1u << WEFT_DATUM_##kind)

enum {
    PART,
    START,
    END,
    DURATION,
    NAME,
    FIELDS
};

typedef struct {
    WeftTableSource base;
    WeftSegmentSet *set;
    GArray *columns;       /* of WeftTableColumn, from PART on */
    guint first_column;    /* that is shown */
    GPtrArray *field_maps; /* for each field's column, its number in each part, or WEFT_NO_FIELD */
    gboolean may_be_untimed;
    GStringChunk *texts;
    GString *scratch;
} List;

static const WeftSegmentPart *
get_part(const List *self, guint index)
{
    return &g_array_index(self->set->parts, WeftSegmentPart, index);
}

static void
list_free(WeftTableSource *source)
{
    List *self = (List *)source;

    weft_segment_set_unref(self->set);
    g_array_unref(self->columns);
    g_ptr_array_unref(self->field_maps);
    g_string_chunk_free(self->texts);
    g_string_free(self->scratch, TRUE);
    g_free(self);
}

static WeftTableCell
get_field_cell(List *self, WeftSegmentPlace place, guint column)
{
    guint part = (guint)(place.part - get_part(self, 0));
    guint number = ((const guint *)self->field_maps->pdata[column - FIELDS])[part];
    WeftSegmentField field = weft_segment_slice_get_field(place.slice, number);
    WeftDatum datum = weft_segment_field_get(&field, place.index);
    WeftColumnKind kind = g_array_index(self->columns, WeftTableColumn, column).kind;

    if (datum.kind == WEFT_DATUM_NULL)
        return weft_table_null();
    if (datum.kind == WEFT_DATUM_STRING)
        return weft_table_text(weft_strings_get(place.part->strings, (guint64)datum.integer));
    if (kind == WEFT_COLUMN_REAL)
        return weft_table_real(datum.kind == WEFT_DATUM_DOUBLE ? datum.real : (double)datum.integer);
    if (kind != WEFT_COLUMN_TEXT)
        return weft_table_integer(datum.integer);
    if (weft_segment_set_spells(self->set, weft_segments_get_field_name(place.part->segments, number)))
        self->set->speller->append(self->set->speller, part, datum.integer, g_string_truncate(self->scratch, 0));
    else
        weft_datum_append(datum, place.part->strings, g_string_truncate(self->scratch, 0));
    return weft_table_text(g_string_chunk_insert_const(self->texts, self->scratch->str));
}

static WeftTableCell
get_length_cell(const List *self, WeftSegmentPlace place, gint64 value_ns)
{
    if (!self->may_be_untimed)
        return weft_table_integer(value_ns);

    WeftSegmentField timed =
        weft_segment_slice_get_field(place.slice, weft_segments_find_field(place.part->segments, WEFT_TIMED));

    return weft_segment_field_get(&timed, place.index).integer != 0 ? weft_table_integer(value_ns) : weft_table_null();
}

static WeftTableCell
get_cell(WeftTableSource *source, guint32 row, guint column)
{
    List *self = (List *)source;
    WeftSegmentPlace place = weft_segment_set_find(self->set, row);

    switch (column + self->first_column) {
    case PART:
        return weft_table_text(place.part->name);
    case START:
        return weft_table_integer(weft_column_get_signed(&place.slice->starts, place.index));
    case END:
        return get_length_cell(self, place, weft_segment_slice_get_range(place.slice, place.index).end_ns);
    case DURATION:
        return get_length_cell(self, place, weft_column_get_signed(&place.slice->durations, place.index));
    case NAME:
        return weft_table_text(weft_segment_place_get_name(place));
    default:
        return get_field_cell(self, place, column + self->first_column);
    }
}

static WeftLead
get_lead(WeftTableSource *source, guint32 row)
{
    return weft_segment_set_get_lead(((List *)source)->set, row);
}

/* A bit for each kind of datum that the field has. */
static guint
find_kinds(const WeftSegments *segments, guint number)
{
    guint kinds = 0;

    for (guint i = 0; i < weft_segments_get_n_slices(segments); i++) {
        const WeftSegmentSlice *slice = weft_segments_get_slice(segments, i);
        WeftColumn column = weft_segment_slice_get_field(slice, number).kinds;

        for (guint row = 0; row < (column.width > 0 ? slice->n_rows : 1); row++)
            kinds |= 1u << weft_column_get(&column, row);
    }
    return kinds;
}

static gboolean
has_column(const List *self, const char *name)
{
    for (guint i = self->first_column; i < self->columns->len; i++) {
        if (g_str_equal(g_array_index(self->columns, WeftTableColumn, i).name, name))
            return TRUE;
    }
    return FALSE;
}

static void
add_field(List *self, const char *name)
{
    guint *numbers = g_new(guint, self->set->parts->len);
    const WeftTableColumn *described = weft_segment_set_describe(self->set, name);
    guint kinds = 0;

    g_ptr_array_add(self->field_maps, numbers);
    for (guint i = 0; i < self->set->parts->len; i++)
        numbers[i] = weft_segments_find_field(get_part(self, i)->segments, name);
    if (described != NULL) {
        g_array_append_vals(self->columns, described, 1);
        return;
    }
    for (guint i = 0; i < self->set->parts->len; i++) {
        kinds |= numbers[i] != WEFT_NO_FIELD ? find_kinds(get_part(self, i)->segments, numbers[i]) : 0;
    }
    for (g_string_assign(self->scratch, name); self->scratch->len == 0 || has_column(self, self->scratch->str);)
        g_string_prepend(self->scratch, "field_");

    WeftTableColumn column = {g_string_chunk_insert(self->texts, self->scratch->str), NULL, WEFT_COLUMN_ID};

    column.title = column.name;
    if ((kinds & (BIT(STRING) | BIT(DOUBLE))) != 0)
        column.kind = (kinds & BIT(STRING)) != 0 ? WEFT_COLUMN_TEXT : WEFT_COLUMN_REAL;
    else if (g_str_has_suffix(name, "_ns"))
        column.kind = WEFT_COLUMN_DURATION;
    g_array_append_val(self->columns, column);
}

static void
add_fields(List *self)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < self->set->parts->len; i++) {
        for (guint field = 0; field < weft_segments_get_n_fields(get_part(self, i)->segments); field++) {
            const char *name = weft_segments_get_field_name(get_part(self, i)->segments, field);

            if (g_hash_table_add(seen, (char *)name))
                add_field(self, name);
        }
    }
}

static GArray *
list_rows(const WeftSegmentSet *set, WeftRange range)
{
    g_autofree WeftSortItem *items = weft_sort_items_new(set->n_rows);
    WeftSegmentIter iter = weft_segment_iter_make(set, range);
    guint count = 0;

    while (weft_segment_iter_next(&iter))
        items[count++] =
            (WeftSortItem){weft_sort_key_of_signed(iter.span.start_ns), weft_segment_place_get_row(iter.place)};
    weft_radix_sort(items, count);

    GArray *rows = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(guint32)), count);

    for (guint i = 0; i < count; i++)
        g_array_index(rows, guint32, i) = items[i].tag;
    return rows;
}

WeftTable *
weft_segment_set_list(WeftSegmentSet *set, WeftRange range, WeftTableColumn part_column)
{
    const WeftTableColumn common[FIELDS] = {
        [PART] = part_column,
        [START] = {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
        [END] = {"end_ns", N_("End"), WEFT_COLUMN_TIME},
        [DURATION] = {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
        [NAME] = {"name", N_("Name"), WEFT_COLUMN_TEXT},
    };
    List *self = g_new(List, 1);

    *self = (List){
        .base = {get_cell, get_lead, list_free},
        .set = weft_segment_set_ref(set),
        .columns = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WeftTableColumn)), common, FIELDS),
        .first_column = set->parts->len > 1 ? PART : START,
        .field_maps = g_ptr_array_new_with_free_func(g_free),
        .may_be_untimed = weft_segment_set_describe(set, WEFT_TIMED) != NULL,
        .texts = g_string_chunk_new(256),
        .scratch = g_string_new(NULL),
    };
    add_fields(self);
    return weft_table_new_for_source(&g_array_index(self->columns, WeftTableColumn, self->first_column),
                                     self->columns->len - self->first_column, &self->base, list_rows(set, range));
}
