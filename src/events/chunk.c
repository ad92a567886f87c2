#include "store-format.h"

static WeftColumn
column_of(const guint8 *data, const WeftColumnEntry *entry)
{
    return weft_column_at(data + entry->offset, entry->min, entry->max);
}

gboolean
weft_chunk_init(WeftChunk *self, const WeftBlock *block, guint64 first_event)
{
    const WeftChunkHeader *header = (const WeftChunkHeader *)block->data;

    if (block->size < sizeof *header || header->n_events == 0 || header->n_events > WEFT_CHUNK_MAX_EVENTS ||
        header->entries_offset > header->group_list_offset || header->group_list_offset > header->strings_offset ||
        header->strings_offset >= block->size)
        return FALSE;

    const guint32 *string_offsets = (const guint32 *)(block->data + header->strings_offset) + 1;

    *self = (WeftChunk){
        .first_event = first_event,
        .n_events = header->n_events,
        .times = column_of(block->data, &header->times),
        .cpus = column_of(block->data, &header->cpus),
        .groups = column_of(block->data, &header->groups),
        .group_list = (const WeftGroup *)(block->data + header->group_list_offset),
        .n_groups = header->n_groups,
        .strings = {(guint32)header->n_strings, string_offsets, (const char *)(string_offsets + header->n_strings)},
        .data = block->data,
        .column_entries = (const WeftColumnEntry *)(block->data + header->entries_offset),
    };
    return TRUE;
}

WeftColumn
weft_chunk_get_column(const WeftChunk *self, const WeftGroup *group, guint column)
{
    return column_of(self->data, &self->column_entries[group->first_column + column]);
}
