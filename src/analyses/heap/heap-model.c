#include "heap-model.h"

typedef struct {
    guint64 address; /* first, as its key in a table */
    guint64 bytes;
    WeftHeapCaller caller;
    gboolean has_displaced; /* its address was still taken */
} Block;

WeftHeap *
weft_heap_new(WeftHeapRecord record)
{
    WeftHeap *self = g_new(WeftHeap, 1);

    *self = (WeftHeap){record, 0, g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                       g_ptr_array_new_with_free_func(g_free)};
    return self;
}

void
weft_heap_free(WeftHeap *self)
{
    g_hash_table_unref(self->blocks);
    g_ptr_array_unref(self->spare_blocks);
    g_free(self);
}

gboolean
weft_heap_has_block(const WeftHeap *self, guint64 address)
{
    return g_hash_table_contains(self->blocks, &address);
}

static void
release(WeftHeap *self, WeftHeapCall call, guint32 tid, WeftHeapReport *report)
{
    Block *block = g_hash_table_lookup(self->blocks, &call.released);
    gboolean has_moved = call.address != 0 && call.address != call.released;

    if (block == NULL)
        return;
    if (has_moved && block->has_displaced && block->caller.tid != tid) {
        /* A realloc is recorded once it has returned, and by then another thread had been given its old address. */
        block->has_displaced = FALSE;
        report->n_unseen_frees--;
    } else {
        self->bytes -= block->bytes;
        g_hash_table_steal(self->blocks, block);
        g_ptr_array_add(self->spare_blocks, block);
    }
}

static void
allocate(WeftHeap *self, WeftHeapCall call, WeftHeapCaller caller, WeftHeapReport *report)
{
    Block *block = g_hash_table_lookup(self->blocks, &call.address);
    GPtrArray *spare = self->spare_blocks;

    if (block != NULL) {
        report->n_unseen_frees++;
        self->bytes -= block->bytes;
        *block = (Block){call.address, call.bytes, caller, TRUE};
    } else {
        block = spare->len > 0 ? g_ptr_array_steal_index_fast(spare, spare->len - 1) : g_new(Block, 1);
        *block = (Block){call.address, call.bytes, caller, FALSE};
        g_hash_table_add(self->blocks, block);
    }
    self->bytes += call.bytes;
    self->record.peak_bytes = MAX(self->record.peak_bytes, self->bytes);
}

void
weft_heap_apply(WeftHeap *self, WeftHeapCall call, WeftHeapCaller caller, WeftHeapReport *report)
{
    if (call.has_failed)
        report->n_failed++;
    if (call.released != 0)
        release(self, call, caller.tid, report);
    if (call.address != 0)
        allocate(self, call, caller, report);
}

void
weft_heap_hand_over(WeftHeap *self, guint32 tid, WeftHeap *heir)
{
    GHashTableIter iter;
    gpointer key = NULL;

    for (g_hash_table_iter_init(&iter, self->blocks); g_hash_table_iter_next(&iter, &key, NULL);) {
        Block *block = key;

        if (block->caller.tid != tid)
            continue;
        g_hash_table_iter_steal(&iter);
        g_hash_table_add(heir->blocks, block);
        self->bytes -= block->bytes;
        heir->bytes += block->bytes;
    }
    heir->record.peak_bytes = heir->bytes;
}

void
weft_heap_list_blocks(const WeftHeap *self, guint32 number, GArray *leaks)
{
    GHashTableIter iter;
    gpointer key = NULL;

    for (g_hash_table_iter_init(&iter, self->blocks); g_hash_table_iter_next(&iter, &key, NULL);) {
        const Block *block = key;
        WeftLeakRecord leak = {block->caller.time_ns, block->bytes, number, block->caller.site};

        g_array_append_val(leaks, leak);
    }
}
