#include "segment-groups.h"

#include "segment-names.h"

#define N_RECENT 1021

typedef struct {
    const WeftSegmentPart *part;
    WeftDatum value;
    guint32 number;
} Recent;

struct WeftSegmentGroups {
    char *column;
    gboolean is_by_name;
    gboolean is_by_field;
    gboolean keeps_parts_apart;
    WeftSegmentNames names;

    GArray *groups;
    GHashTable *numbers; /* by what a group reads as; one more than its number */
    GStringChunk *texts;
    Recent recent[N_RECENT];

    const WeftSegmentSlice *slice;
    WeftSegmentField field; /* of that slice */
};

GStrv
weft_segment_groups_dup_choices(const WeftSegmentSet *set, const char *part_column)
{
    GPtrArray *choices = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    g_ptr_array_add(choices, g_strdup("name"));
    if (set->parts->len > 1)
        g_ptr_array_add(choices, g_strdup(part_column));
    for (guint i = 0; i < set->parts->len; i++) {
        const WeftSegments *segments = g_array_index(set->parts, WeftSegmentPart, i).segments;

        for (guint field = 0; field < weft_segments_get_n_fields(segments); field++) {
            const char *name = weft_segments_get_field_name(segments, field);

            if (!weft_segment_set_spells(set, name) && !g_strv_contains((const char *const *)choices->pdata, name))
                g_ptr_array_add(choices, g_strdup(name));
        }
    }
    return (GStrv)g_ptr_array_free(choices, FALSE);
}

WeftSegmentGroups *
weft_segment_groups_new(const WeftSegmentSet *set, const char *column)
{
    static const char *const local_ids[] = {"tid", "pid", "cpu", "irq", NULL};
    WeftSegmentGroups *self = g_new0(WeftSegmentGroups, 1);

    self->column = g_strdup(column);
    self->is_by_name = g_str_equal(column, "name");
    for (guint i = 0; i < set->parts->len; i++)
        self->is_by_field |=
            weft_segments_find_field(g_array_index(set->parts, WeftSegmentPart, i).segments, column) != WEFT_NO_FIELD;
    self->keeps_parts_apart = set->parts->len > 1 && g_strv_contains(local_ids, column);
    self->names = weft_segment_names_make();
    self->groups = g_array_new(FALSE, FALSE, sizeof(WeftSegmentGroup));
    self->numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->texts = g_string_chunk_new(256);
    return self;
}

void
weft_segment_groups_free(WeftSegmentGroups *self)
{
    g_free(self->column);
    weft_segment_names_clear(&self->names);
    g_array_unref(self->groups);
    g_hash_table_unref(self->numbers);
    g_string_chunk_free(self->texts);
    g_free(self);
}

static guint32
look_up(WeftSegmentGroups *self, const WeftSegmentPart *part, WeftDatum value)
{
    g_autoptr(GString) text = g_string_new(self->is_by_field ? NULL : part->name);
    WeftSegmentGroup group = {self->keeps_parts_apart ? part->name : NULL, .value = value};
    gboolean is_absent = self->is_by_field && value.kind == WEFT_DATUM_NULL;

    weft_datum_append(value, part->strings, text);

    g_autofree char *key =
        g_strdup_printf("%u %d %s", self->keeps_parts_apart ? part->first_row : 0, is_absent, text->str);
    guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, key));

    if (known == 0) {
        group.text = is_absent ? NULL : g_string_chunk_insert(self->texts, text->str);
        known = g_array_append_val(self->groups, group)->len;
        g_hash_table_insert(self->numbers, g_steal_pointer(&key), GUINT_TO_POINTER(known));
    }
    return known - 1;
}

guint32
weft_segment_groups_find(WeftSegmentGroups *self, WeftSegmentPlace place)
{
    if (self->is_by_name)
        return weft_segment_names_find(&self->names, place);
    if (place.slice != self->slice) {
        self->slice = place.slice;
        self->field =
            weft_segment_slice_get_field(place.slice, weft_segments_find_field(place.part->segments, self->column));
    }

    WeftDatum value = weft_segment_field_get(&self->field, place.index);
    Recent *recent = &self->recent[(guint64)value.integer % N_RECENT];

    if (recent->part != place.part || !weft_datum_equal(recent->value, value))
        *recent = (Recent){place.part, value, look_up(self, place.part, value)};
    return recent->number;
}

WeftSegmentGroup
weft_segment_groups_get(const WeftSegmentGroups *self, guint32 number)
{
    if (self->is_by_name)
        return (WeftSegmentGroup){.text = self->names.names->pdata[number]};
    return g_array_index(self->groups, WeftSegmentGroup, number);
}
