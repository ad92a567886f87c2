/* record-list.h: an analysis's own records where they are too many for memory. Borrowed from results. */
#pragma once

#include "results-writer.h"

#define WEFT_RECORDS_PER_BLOCK 16384 /* in all but the last */

typedef struct {
    const WeftBlock *blocks;
    gsize record_size;
    guint64 count;
} WeftRecordList;

/* Lists are numbered densely from 0, apart from the ids of weft_results_writer_set_records(). */
void weft_results_writer_append(WeftResultsWriter *self, guint list, gconstpointer record, gsize record_size);

/* Empty if nothing was appended to it. */
WeftRecordList weft_results_get_list(const WeftResults *self, guint list, gsize record_size);

static inline gconstpointer
weft_record_list_get(const WeftRecordList *self, guint64 index)
{
    return self->blocks[index / WEFT_RECORDS_PER_BLOCK].data + index % WEFT_RECORDS_PER_BLOCK * self->record_size;
}
