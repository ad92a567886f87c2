/* links-writer.h: collects links, which come nearly in time order, into indexed slices. */
#pragma once

#include "block-writer.h"
#include "links.h"

typedef struct WeftLinksWriter WeftLinksWriter;

void weft_links_writer_add(WeftLinksWriter *self, WeftLink link);

/* The rest is for the results writer. */

WeftLinksWriter *weft_links_writer_new(void);
void weft_links_writer_free(WeftLinksWriter *self);

/* Writes the slices that have filled. */
gboolean weft_links_writer_flush(WeftLinksWriter *self, WeftBlockWriter *out, GError **error);

/* Writes all that has not been flushed, and stays as it was. */
gboolean weft_links_writer_write_tail(WeftLinksWriter *self, WeftBlockWriter *out, GError **error);
