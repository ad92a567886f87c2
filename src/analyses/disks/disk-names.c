#include "disk-names.h"

#define MINOR_BITS 20

static void
read_group(GHashTable *names, const WeftEventClass *class, const WeftChunk *chunk, const WeftGroup *group)
{
    const WeftField *number = weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, "dev");
    const WeftField *name = weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, "diskname");

    if (!weft_field_is_integer(number) || name == NULL || name->kind != WEFT_FIELD_STRING)
        return;

    WeftColumn numbers = weft_chunk_get_column(chunk, group, number->column);
    WeftColumn texts = weft_chunk_get_column(chunk, group, name->column);

    for (guint row = 0; row < group->n_events; row++) {
        const char *text = weft_strings_get(&chunk->strings, weft_column_get(&texts, row));

        if (*text != '\0')
            g_hash_table_insert(names, GUINT_TO_POINTER((guint32)weft_column_get(&numbers, row)), (char *)text);
    }
}

GHashTable *
weft_disk_names_read(const WeftStore *store)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    g_autofree gboolean *is_dump = g_new0(gboolean, weft_store_get_n_classes(store) + 1);

    for (guint i = 0; i < weft_store_get_n_classes(store); i++)
        is_dump[i] = g_str_equal(weft_store_get_class(store, i)->name, "lttng_statedump_block_device");
    for (guint i = 0; i < weft_store_get_n_chunks(store); i++) {
        const WeftChunk *chunk = weft_store_get_chunk(store, i);

        for (const WeftGroup *group = chunk->group_list; group < chunk->group_list + chunk->n_groups; group++) {
            if (is_dump[group->class_index])
                read_group(names, weft_store_get_class(store, group->class_index), chunk, group);
        }
    }
    return names;
}

char *
weft_disk_number_describe(guint32 number)
{
    return g_strdup_printf("%u:%u", number >> MINOR_BITS, number & ((1u << MINOR_BITS) - 1));
}
