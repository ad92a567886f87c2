/* heap-model.h: the blocks that one program holds, while the analysis runs. */
#pragma once

#include "heap-events.h"
#include "heap-results.h"

typedef struct {
    WeftHeapRecord record; /* its process is first, as its key in a table */
    guint64 bytes;
    GHashTable *blocks;
    GPtrArray *spare_blocks;
    gint64 end_ns;         /* of its process, as far as is known */
    gboolean has_own_name; /* that of its main thread */
    gboolean is_of_thread; /* since nothing tells its process */
} WeftHeap;

typedef struct {
    gint64 time_ns;
    guint32 tid;
    guint32 site;
} WeftHeapCaller;

WeftHeap *weft_heap_new(WeftHeapRecord record);
void weft_heap_free(WeftHeap *self);

gboolean weft_heap_has_block(const WeftHeap *self, guint64 address);

/* Counts in @report what does not add up. */
void weft_heap_apply(WeftHeap *self, WeftHeapCall call, WeftHeapCaller caller, WeftHeapReport *report);

/* Moves the blocks that thread @tid allocated to @heir, which is empty. */
void weft_heap_hand_over(WeftHeap *self, guint32 tid, WeftHeap *heir);

/* Appends a WeftLeakRecord for each block. */
void weft_heap_list_blocks(const WeftHeap *self, guint32 number, GArray *leaks);
