#include "results.h"

#include "errors.h"
#include "history-private.h"
#include "links.h"
#include "record-list.h"
#include "results-preview.h"
#include "segments.h"

#include <glib/gi18n.h>

struct WeftResults {
    WeftBlockFile *file;
    WeftBlockFile *tail;  /* of a preview, or NULL */
    WeftStringLoan *loan; /* likewise */
    WeftHistory history;
    WeftLinks *links;
    WeftSegments *segments;
    WeftStrings strings;
    GArray *records;  /* of WeftBlock */
    GPtrArray *lists; /* of such arrays */
};

static void
results_clear(gpointer data)
{
    WeftResults *self = data;

    weft_history_clear(&self->history);
    g_clear_pointer(&self->links, weft_links_free);
    g_clear_pointer(&self->segments, weft_segments_free);
    g_clear_pointer(&self->tail, weft_block_file_unref);
    g_clear_pointer(&self->loan, weft_string_loan_free);
    weft_block_file_unref(self->file);
    g_array_unref(self->records);
    g_ptr_array_unref(self->lists);
}

static void
add_to_list(WeftResults *self, guint list, const WeftBlock *block)
{
    while (self->lists->len <= list)
        g_ptr_array_add(self->lists, g_array_new(FALSE, FALSE, sizeof(WeftBlock)));
    g_array_append_vals(self->lists->pdata[list], block, 1);
}

static void
sort_out_blocks(WeftResults *self, const WeftBlockFile *file, GArray *history_slices, GArray *link_slices,
                GArray *segment_blocks)
{
    for (guint i = 0; i < weft_block_file_get_count(file); i++) {
        const WeftBlock *block = weft_block_file_get(file, i);

        switch (block->kind) {
        case WEFT_RESULTS_BLOCK_HISTORY_SLICE:
            g_array_append_vals(history_slices, block, 1);
            break;
        case WEFT_RESULTS_BLOCK_LINKS_SLICE:
            g_array_append_vals(link_slices, block, 1);
            break;
        case WEFT_RESULTS_BLOCK_SEGMENTS_SLICE:
        case WEFT_RESULTS_BLOCK_SEGMENT_FIELDS:
            g_array_append_vals(segment_blocks, block, 1);
            break;
        case WEFT_RESULTS_BLOCK_ATTRIBUTES:
            self->history.entries = (const WeftAttributeEntry *)block->data;
            self->history.n_attributes = (guint32)(block->size / sizeof(WeftAttributeEntry));
            break;
        case WEFT_RESULTS_BLOCK_STRINGS:
            self->strings = weft_strings_at(block->data);
            break;
        default:
            if (block->kind >= WEFT_RESULTS_BLOCK_LISTS)
                add_to_list(self, block->kind - WEFT_RESULTS_BLOCK_LISTS, block);
            else if (!weft_datum_decoder_take_block(&self->history.data, block))
                g_array_append_vals(self->records, block, 1);
        }
    }
}

WeftResults *
weft_results_new_preview(WeftBlockFile *file, WeftBlockFile *tail, WeftStringLoan *strings, const WeftSchema *schema,
                         GError **error)
{
    g_autoptr(WeftResults) self = g_atomic_rc_box_new0(WeftResults);
    g_autoptr(GArray) history_slices = g_array_new(FALSE, FALSE, sizeof(WeftBlock));
    g_autoptr(GArray) link_slices = g_array_new(FALSE, FALSE, sizeof(WeftBlock));
    g_autoptr(GArray) segment_blocks = g_array_new(FALSE, FALSE, sizeof(WeftBlock));

    self->file = weft_block_file_ref(file);
    self->records = g_array_new(FALSE, FALSE, sizeof(WeftBlock));
    self->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    self->history.results = self;
    self->history.schema = schema;
    sort_out_blocks(self, file, history_slices, link_slices, segment_blocks);
    if (tail != NULL) {
        self->tail = weft_block_file_ref(tail);
        self->loan = strings;
        self->strings = strings->strings;
        sort_out_blocks(self, tail, history_slices, link_slices, segment_blocks);
    }
    if (self->history.entries == NULL || self->strings.count == 0) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("a cache entry holds no results"));
        return NULL;
    }
    weft_history_index_slices(&self->history, history_slices);
    self->links = weft_links_new(link_slices);
    self->segments = weft_segments_new(segment_blocks, &self->strings);
    return g_steal_pointer(&self);
}

WeftResults *
weft_results_new(WeftBlockFile *file, const WeftSchema *schema, GError **error)
{
    return weft_results_new_preview(file, NULL, NULL, schema, error);
}

WeftResults *
weft_results_ref(WeftResults *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_results_unref(WeftResults *self)
{
    g_atomic_rc_box_release_full(self, results_clear);
}

const WeftHistory *
weft_results_get_history(const WeftResults *self)
{
    return &self->history;
}

const WeftLinks *
weft_results_get_links(const WeftResults *self)
{
    return self->links;
}

const WeftSegments *
weft_results_get_segments(const WeftResults *self)
{
    return self->segments;
}

const WeftStrings *
weft_results_get_strings(const WeftResults *self)
{
    return &self->strings;
}

const guint8 *
weft_results_get_records(const WeftResults *self, guint id, gsize *size)
{
    for (guint i = 0; i < self->records->len; i++) {
        const WeftBlock *block = &g_array_index(self->records, WeftBlock, i);

        if (block->kind == WEFT_RESULTS_BLOCK_RECORDS + id) {
            *size = block->size;
            return block->data;
        }
    }
    *size = 0;
    return NULL;
}

WeftRecordList
weft_results_get_list(const WeftResults *self, guint list, gsize record_size)
{
    const GArray *blocks = list < self->lists->len ? self->lists->pdata[list] : NULL;

    if (blocks == NULL || blocks->len == 0)
        return (WeftRecordList){0};
    return (WeftRecordList){(const WeftBlock *)blocks->data, record_size,
                            (guint64)(blocks->len - 1) * WEFT_RECORDS_PER_BLOCK +
                                g_array_index(blocks, WeftBlock, blocks->len - 1).size / record_size};
}
