#include "store-writer.h"

#include "store-format.h"
#include "store-records.h"

struct WeftStoreWriter {
    WeftBlockWriter *out;
    GHashTable *class_numbers; /* from WeftEventClass to one more than its index */
};

WeftStoreWriter *
weft_store_writer_new(WeftBlockWriter *out, const WeftTraceInfo *info, const char *const *environment, GError **error)
{
    g_autoptr(GByteArray) record = g_byte_array_new();

    weft_store_record_put_info(record, info, environment);
    if (!weft_block_writer_append(out, WEFT_STORE_BLOCK_INFO, record->data, record->len, error))
        return NULL;

    WeftStoreWriter *self = g_new0(WeftStoreWriter, 1);

    self->out = out;
    self->class_numbers = g_hash_table_new(NULL, NULL);
    return self;
}

void
weft_store_writer_free(WeftStoreWriter *self)
{
    g_hash_table_unref(self->class_numbers);
    g_free(self);
}

gboolean
weft_store_writer_add_losses(WeftStoreWriter *self, const WeftLoss *losses, guint n_losses, GError **error)
{
    return n_losses == 0 || weft_block_writer_append(self->out, WEFT_STORE_BLOCK_LOSSES, (const guint8 *)losses,
                                                     n_losses * sizeof *losses, error);
}

gboolean
weft_store_writer_add_warning(WeftStoreWriter *self, const char *text, GError **error)
{
    return weft_block_writer_append(self->out, WEFT_STORE_BLOCK_WARNING, (const guint8 *)text, strlen(text) + 1, error);
}

gboolean
weft_store_writer_add_chunk(WeftStoreWriter *self, WeftChunkBuilder *builder, GError **error)
{
    g_autoptr(GByteArray) classes = g_byte_array_new();

    for (guint group = 0; group < weft_chunk_builder_get_n_groups(builder); group++) {
        const WeftEventClass *class = weft_chunk_builder_get_class(builder, group);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(self->class_numbers, class));

        if (number == 0) {
            number = g_hash_table_size(self->class_numbers) + 1;
            g_hash_table_insert(self->class_numbers, (gpointer) class, GUINT_TO_POINTER(number));
            weft_store_record_put_class(classes, class);
        }
        weft_chunk_builder_set_class_index(builder, group, number - 1);
    }
    if (classes->len > 0 &&
        !weft_block_writer_append(self->out, WEFT_STORE_BLOCK_CLASSES, classes->data, classes->len, error))
        return FALSE;

    gsize size;
    const guint8 *bytes = weft_chunk_builder_get_bytes(builder, &size);

    return weft_block_writer_append(self->out, WEFT_STORE_BLOCK_CHUNK, bytes, size, error);
}
