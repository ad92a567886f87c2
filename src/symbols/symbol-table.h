/* symbol-table.h: named ranges of addresses. Filled, then sealed, then read from any thread. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 address;
    guint64 size;      /* 0 reaches to the next entry */
    const char *name;  /* NULL marks the end of code */
    const char *owner; /* a kernel module, or NULL */
    guint32 rank;      /* of several at one address, the highest stays */
} WeftTableEntry;

typedef struct WeftSymbolTable WeftSymbolTable;

WeftSymbolTable *weft_symbol_table_new(void);
void weft_symbol_table_free(WeftSymbolTable *self);

/* Copies the strings. */
void weft_symbol_table_add(WeftSymbolTable *self, WeftTableEntry entry);

/* Forgets the entries that a later one overlaps, as when a JIT compiler reuses memory. Before sealing. */
void weft_symbol_table_drop_overwritten(WeftSymbolTable *self);

/* An entry with no size reaches at most @max_reach bytes. */
void weft_symbol_table_seal(WeftSymbolTable *self, guint64 max_reach);

const WeftTableEntry *weft_symbol_table_find(const WeftSymbolTable *self, guint64 address);

/* Ranks aliases: global before local, then "write" before "__write". */
guint32 weft_symbol_rank(const char *name, gboolean is_global, gboolean has_size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSymbolTable, weft_symbol_table_free)
