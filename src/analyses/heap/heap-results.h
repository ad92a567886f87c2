/* heap-results.h: what the heap analysis writes. Call sites are kept as the functions of call stacks are. */
#pragma once

#include "stacks/stack-results.h"

typedef enum {
    WEFT_HEAP_RECORDS_HEAPS = WEFT_STACK_RECORDS_REPORT + 1,
    WEFT_HEAP_RECORDS_LEAKS, /* by heap; only in finished results */
    WEFT_HEAP_RECORDS_REPORT,
} WeftHeapRecords;

/* One process until it runs exec. */
typedef struct {
    gint64 process; /* as in a WeftStackThreadRecord */
    guint64 peak_bytes;
    guint32 name;
    WeftAttribute bytes;
} WeftHeapRecord;

/* A block that was not seen to be freed. */
typedef struct {
    gint64 time_ns;
    guint64 bytes;
    guint32 heap;
    guint32 site; /* or 0 */
} WeftLeakRecord;

typedef struct {
    guint64 n_failed;
    guint64 n_unseen_frees; /* blocks whose address was given out again */
    guint64 n_without_site;
    guint64 n_without_process;
    gint64 last_loss_ns; /* a block from before this may have lost its free; G_MININT64 with no loss */
} WeftHeapReport;

/* Borrowed from one trace's results. */
typedef struct {
    WeftStackResults sites;
    const WeftHeapRecord *heaps;
    gsize n_heaps;
    const WeftLeakRecord *leaks;
    gsize n_leaks;
    const WeftHeapReport *report;
} WeftHeapResults;

static inline WeftHeapResults
weft_heap_results_of(const WeftResults *results)
{
    WeftHeapResults self = {weft_stack_results_of(results)};
    gsize size = 0;

    self.heaps = (const WeftHeapRecord *)weft_results_get_records(results, WEFT_HEAP_RECORDS_HEAPS, &size);
    self.n_heaps = size / sizeof *self.heaps;
    self.leaks = (const WeftLeakRecord *)weft_results_get_records(results, WEFT_HEAP_RECORDS_LEAKS, &size);
    self.n_leaks = size / sizeof *self.leaks;
    self.report = (const WeftHeapReport *)weft_results_get_records(results, WEFT_HEAP_RECORDS_REPORT, &size);
    return self;
}
