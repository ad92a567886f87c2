#include "links-writer.h"

#include "results-format.h"

#include <string.h>

#define SLICE_LINKS (1u << 15) /* so that indices fit 16 bits */
#define RADIX_BITS 11
#define RADIX_MASK ((1u << RADIX_BITS) - 1)

struct WeftLinksWriter {
    GArray *links; /* of WeftLink, in time order */
    GByteArray *slice;
    guint16 spare_indices[SLICE_LINKS];
};

WeftLinksWriter *
weft_links_writer_new(void)
{
    WeftLinksWriter *self = g_new(WeftLinksWriter, 1);

    self->links = g_array_new(FALSE, FALSE, sizeof(WeftLink));
    self->slice = g_byte_array_new();
    return self;
}

void
weft_links_writer_free(WeftLinksWriter *self)
{
    g_array_unref(self->links);
    g_byte_array_unref(self->slice);
    g_free(self);
}

void
weft_links_writer_add(WeftLinksWriter *self, WeftLink link)
{
    guint at = self->links->len;

    while (at > 0 && g_array_index(self->links, WeftLink, at - 1).time_ns > link.time_ns)
        at--;
    g_array_insert_val(self->links, at, link);
}

/* A radix sort, which is stable and so keeps time order within a key. */
static void
sort_by_end(WeftLinksWriter *self, const WeftLink *links, guint count, WeftLinkEnd end, guint16 *indices)
{
    guint64 all_bits = 0;

    for (guint i = 0; i < count; i++) {
        indices[i] = (guint16)i;
        all_bits |= weft_link_get_key(&links[i], end);
    }
    for (guint shift = 0; all_bits >> shift != 0; shift += RADIX_BITS) {
        guint places[RADIX_MASK + 2] = {0};

        for (guint i = 0; i < count; i++)
            places[(weft_link_get_key(&links[i], end) >> shift & RADIX_MASK) + 1]++;
        for (guint digit = 0; digit < RADIX_MASK; digit++)
            places[digit + 1] += places[digit];
        for (guint i = 0; i < count; i++)
            self->spare_indices[places[weft_link_get_key(&links[indices[i]], end) >> shift & RADIX_MASK]++] =
                indices[i];
        memcpy(indices, self->spare_indices, count * sizeof *indices);
    }
}

static gboolean
write_links(WeftLinksWriter *self, guint n_links, WeftBlockWriter *out, GError **error)
{
    for (guint first = 0; first < n_links; first += SLICE_LINKS) {
        const WeftLink *links = &g_array_index(self->links, WeftLink, first);
        guint count = MIN(n_links - first, SLICE_LINKS);

        g_byte_array_set_size(self->slice, (guint)(count * (sizeof *links + 2 * sizeof(guint16))));
        memcpy(self->slice->data, links, count * sizeof *links);

        guint16 *indices = (guint16 *)(self->slice->data + count * sizeof *links);

        sort_by_end(self, links, count, WEFT_LINK_FROM, indices);
        sort_by_end(self, links, count, WEFT_LINK_TO, indices + count);
        if (!weft_block_writer_append(out, WEFT_RESULTS_BLOCK_LINKS_SLICE, self->slice->data, self->slice->len, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
weft_links_writer_flush(WeftLinksWriter *self, WeftBlockWriter *out, GError **error)
{
    guint n_links = self->links->len - self->links->len % SLICE_LINKS;

    if (n_links == 0)
        return TRUE;
    if (!write_links(self, n_links, out, error))
        return FALSE;
    g_array_remove_range(self->links, 0, n_links);
    return TRUE;
}

gboolean
weft_links_writer_write_tail(WeftLinksWriter *self, WeftBlockWriter *out, GError **error)
{
    return write_links(self, self->links->len, out, error);
}
