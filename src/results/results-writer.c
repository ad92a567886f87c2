#include "results-writer.h"

#include "errors.h"
#include "history-writer.h"
#include "links-writer.h"
#include "record-list.h"
#include "results-format.h"
#include "results-preview.h"
#include "segments-writer.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

/* The end of a list of records, which has not been written. */
typedef struct {
    GByteArray *bytes;
    gsize block_size;
} List;

struct WeftResultsWriter {
    WeftBlockWriter *out;
    const WeftSchema *schema;
    WeftStringPool *strings;
    WeftHistoryWriter *history;
    WeftLinksWriter *links;
    WeftSegmentsWriter *segments;
    GPtrArray *records; /* of GArray, by id */
    GArray *lists;
    WeftBlockFile *mapped; /* as much of @out as the last preview used */
};

static void
list_clear(gpointer data)
{
    g_byte_array_unref(((List *)data)->bytes);
}

WeftResultsWriter *
weft_results_writer_new(WeftBlockWriter *out, const WeftSchema *schema)
{
    WeftResultsWriter *self = g_new0(WeftResultsWriter, 1);

    self->out = out;
    self->schema = schema;
    self->strings = weft_string_pool_new();
    self->history = weft_history_writer_new(schema, self->strings);
    self->links = weft_links_writer_new();
    self->segments = weft_segments_writer_new(self->strings);
    self->records = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    self->lists = g_array_new(FALSE, FALSE, sizeof(List));
    g_array_set_clear_func(self->lists, list_clear);
    return self;
}

void
weft_results_writer_free(WeftResultsWriter *self)
{
    weft_history_writer_free(self->history);
    weft_links_writer_free(self->links);
    weft_segments_writer_free(self->segments);
    weft_string_pool_free(self->strings);
    g_ptr_array_unref(self->records);
    g_array_unref(self->lists);
    g_clear_pointer(&self->mapped, weft_block_file_unref);
    g_free(self);
}

WeftHistoryWriter *
weft_results_writer_get_history(WeftResultsWriter *self)
{
    return self->history;
}

WeftLinksWriter *
weft_results_writer_get_links(WeftResultsWriter *self)
{
    return self->links;
}

WeftSegmentsWriter *
weft_results_writer_get_segments(WeftResultsWriter *self)
{
    return self->segments;
}

WeftStringPool *
weft_results_writer_get_strings(WeftResultsWriter *self)
{
    return self->strings;
}

void
weft_results_writer_set_records(WeftResultsWriter *self, guint id, const guint8 *data, gsize size)
{
    g_autoptr(GArray) copy = g_array_sized_new(FALSE, FALSE, 1, (guint)size);

    weft_results_writer_set_array(self, id, g_array_append_vals(copy, data, (guint)size));
}

void
weft_results_writer_set_array(WeftResultsWriter *self, guint id, GArray *records)
{
    while (self->records->len <= id)
        g_ptr_array_add(self->records, g_array_new(FALSE, FALSE, 1));
    g_array_unref(self->records->pdata[id]);
    self->records->pdata[id] = g_array_ref(records);
}

void
weft_results_writer_append(WeftResultsWriter *self, guint list, gconstpointer record, gsize record_size)
{
    while (self->lists->len <= list)
        g_array_append_vals(self->lists, &(List){g_byte_array_new()}, 1);
    g_array_index(self->lists, List, list).block_size = record_size * WEFT_RECORDS_PER_BLOCK;
    g_byte_array_append(g_array_index(self->lists, List, list).bytes, record, (guint)record_size);
}

/* Full blocks are then forgotten, unless this is a tail. */
static gboolean
write_lists(WeftResultsWriter *self, gboolean is_tail, WeftBlockWriter *out, GError **error)
{
    for (guint i = 0; i < self->lists->len; i++) {
        const List *list = &g_array_index(self->lists, List, i);
        gsize done = 0;

        for (gsize size; (size = MIN(list->bytes->len - done, list->block_size)) > 0; done += size) {
            if (size < list->block_size && !is_tail)
                break;
            if (!weft_block_writer_append(out, WEFT_RESULTS_BLOCK_LISTS + i, list->bytes->data + done, size, error))
                return FALSE;
        }
        if (done > 0 && !is_tail)
            g_byte_array_remove_range(list->bytes, 0, (guint)done);
    }
    return TRUE;
}

gboolean
weft_results_writer_flush(WeftResultsWriter *self, GError **error)
{
    return write_lists(self, FALSE, self->out, error) && weft_history_writer_flush(self->history, self->out, error) &&
           weft_links_writer_flush(self->links, self->out, error) &&
           weft_segments_writer_flush(self->segments, self->out, error);
}

static gboolean
write_strings(WeftResultsWriter *self, GError **error)
{
    gsize size = weft_string_pool_get_packed_size(self->strings);
    g_autofree guint8 *strings = g_malloc(size);

    weft_string_pool_pack(self->strings, strings);
    return weft_block_writer_append(self->out, WEFT_RESULTS_BLOCK_STRINGS, strings, size, error);
}

/* All that is unwritten but the strings, which a preview borrows. */
static gboolean
write_tail(WeftResultsWriter *self, gint64 now_ns, WeftBlockWriter *out, GError **error)
{
    for (guint id = 0; id < self->records->len; id++) {
        GArray *records = self->records->pdata[id];
        gsize size = (gsize)records->len * g_array_get_element_size(records);

        if (!weft_block_writer_append(out, WEFT_RESULTS_BLOCK_RECORDS + id, (const guint8 *)records->data, size, error))
            return FALSE;
    }
    return write_lists(self, TRUE, out, error) && weft_history_writer_write_tail(self->history, now_ns, out, error) &&
           weft_links_writer_write_tail(self->links, out, error) &&
           weft_segments_writer_write_tail(self->segments, out, error);
}

static WeftBlockFile *
map_written(const WeftBlockFile *earlier, const WeftBlockWriter *out, GError **error)
{
    return weft_block_file_extend(earlier, weft_block_writer_get_fd(out), weft_block_writer_get_size(out), error);
}

static gboolean
update_mapping(WeftResultsWriter *self, GError **error)
{
    WeftBlockFile *longer = map_written(self->mapped, self->out, error);

    g_clear_pointer(&self->mapped, weft_block_file_unref);
    self->mapped = longer;
    return longer != NULL;
}

/* The tail goes to memory, so that the file's bytes do not depend on when previews were taken. */
static WeftBlockFile *
make_tail(WeftResultsWriter *self, gint64 now_ns, GError **error)
{
    int fd = memfd_create("weft-preview", MFD_CLOEXEC);

    if (fd < 0) {
        weft_error_set_from_errno(error, errno, _("a preview"));
        return NULL;
    }

    g_autoptr(WeftBlockWriter) out = weft_block_writer_new(fd, _("a preview"));
    WeftBlockFile *tail = write_tail(self, now_ns, out, error) ? map_written(NULL, out, error) : NULL;

    close(fd);
    return tail;
}

WeftResults *
weft_results_writer_preview(WeftResultsWriter *self, gint64 now_ns, GError **error)
{
    g_autoptr(WeftBlockFile) tail = make_tail(self, now_ns, error);

    if (tail == NULL || !update_mapping(self, error))
        return NULL;
    return weft_results_new_preview(self->mapped, tail, weft_string_pool_lend(self->strings), self->schema, error);
}

WeftResults *
weft_results_writer_finish(WeftResultsWriter *self, GError **error)
{
    if (!write_tail(self, G_MININT64, self->out, error) || !write_strings(self, error) ||
        !weft_block_writer_seal(self->out, error) || !update_mapping(self, error))
        return NULL;
    return weft_results_new(self->mapped, self->schema, error);
}
