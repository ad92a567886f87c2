#include "segment-names.h"

WeftSegmentNames
weft_segment_names_make(void)
{
    return (WeftSegmentNames){g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
}

void
weft_segment_names_clear(WeftSegmentNames *self)
{
    g_ptr_array_unref(self->names);
    g_hash_table_unref(self->numbers);
    g_free(self->by_string);
}

guint32
weft_segment_names_look_up(WeftSegmentNames *self, WeftSegmentPlace place)
{
    const char *name = weft_segment_place_get_name(place);
    guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, name));

    if (place.part != self->part) {
        g_free(self->by_string);
        self->by_string = g_new0(guint32, place.part->strings->count);
        self->part = place.part;
    }
    if (known == 0) {
        g_ptr_array_add(self->names, (char *)name);
        known = self->names->len;
        g_hash_table_insert(self->numbers, (char *)name, GUINT_TO_POINTER(known));
    }
    self->by_string[weft_column_get(&place.slice->names, place.index)] = known;
    return known - 1;
}
