#include "symbol-table.h"

#include "order.h"

/* How far back to look for a function that encloses others, as hand-written assembly has. */
#define MAX_NESTED 8

struct WeftSymbolTable {
    GArray *entries; /* of WeftTableEntry */
    GStringChunk *names;
};

WeftSymbolTable *
weft_symbol_table_new(void)
{
    WeftSymbolTable *self = g_new(WeftSymbolTable, 1);

    *self = (WeftSymbolTable){g_array_new(FALSE, FALSE, sizeof(WeftTableEntry)), g_string_chunk_new(4096)};
    return self;
}

void
weft_symbol_table_free(WeftSymbolTable *self)
{
    g_array_unref(self->entries);
    g_string_chunk_free(self->names);
    g_free(self);
}

void
weft_symbol_table_add(WeftSymbolTable *self, WeftTableEntry entry)
{
    if (entry.name != NULL)
        entry.name = g_string_chunk_insert(self->names, entry.name);
    if (entry.owner != NULL)
        entry.owner = g_string_chunk_insert_const(self->names, entry.owner);
    entry.size = MIN(entry.size, G_MAXUINT64 - entry.address);
    g_array_append_val(self->entries, entry);
}

guint32
weft_symbol_rank(const char *name, gboolean is_global, gboolean has_size)
{
    return (has_size ? 64u : 0u) + (is_global ? 32u : 0u) + 16 - (guint32)MIN(strspn(name, "_"), 15);
}

static int
compare_ranges(gconstpointer a, gconstpointer b)
{
    const WeftTableEntry *left = a;
    const WeftTableEntry *right = b;

    return (left->address >= right->address + right->size) - (right->address >= left->address + left->size);
}

void
weft_symbol_table_drop_overwritten(WeftSymbolTable *self)
{
    g_autoptr(GArray) all = self->entries;
    g_autoptr(GTree) kept = g_tree_new(compare_ranges);

    self->entries = g_array_new(FALSE, FALSE, sizeof(WeftTableEntry));
    for (guint i = all->len; i-- > 0;) {
        WeftTableEntry *entry = &g_array_index(all, WeftTableEntry, i);

        if (entry->size > 0 && g_tree_lookup(kept, entry) == NULL) {
            g_tree_insert(kept, entry, entry);
            g_array_append_val(self->entries, *entry);
        }
    }
}

static int
compare_entries(gconstpointer a, gconstpointer b)
{
    const WeftTableEntry *left = a;
    const WeftTableEntry *right = b;

    if (left->address != right->address)
        return WEFT_COMPARE(left->address, right->address);
    return WEFT_COMPARE(right->rank, left->rank);
}

void
weft_symbol_table_seal(WeftSymbolTable *self, guint64 max_reach)
{
    WeftTableEntry *entries = (WeftTableEntry *)self->entries->data;
    guint count = self->entries->len;
    guint n_kept = 0;

    g_array_sort(self->entries, compare_entries);
    for (guint i = 0, next = 0; i < count; i = next) {
        WeftTableEntry entry = entries[i];

        while (next < count && entries[next].address == entry.address)
            next++;
        if (entry.size == 0)
            entry.size = next < count ? MIN(entries[next].address - entry.address, max_reach) : 1;
        if (entry.name != NULL)
            entries[n_kept++] = entry;
    }
    g_array_set_size(self->entries, n_kept);
}

const WeftTableEntry *
weft_symbol_table_find(const WeftSymbolTable *self, guint64 address)
{
    const WeftTableEntry *entries = (const WeftTableEntry *)self->entries->data;
    guint low = 0;

    for (guint high = self->entries->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (entries[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = low; i > 0 && low - i < MAX_NESTED; i--) {
        if (address - entries[i - 1].address < entries[i - 1].size)
            return &entries[i - 1];
    }
    return NULL;
}
