/* symbol-list.h: symbols in a text file. */
#pragma once

#include "symbol-table.h"

typedef enum {
    WEFT_SYMBOL_LIST_NM,
    WEFT_SYMBOL_LIST_KERNEL,   /* kallsyms or System.map */
    WEFT_SYMBOL_LIST_PERF_MAP, /* what a JIT compiler writes */
} WeftSymbolListKind;

typedef struct {
    WeftSymbolListKind kind;
    char *name; /* of its file */
    gint64 pid; /* from a name such as perf-42.map, or -1 */
    WeftSymbolTable *table;
} WeftSymbolList;

/* The content decides the kind. */
WeftSymbolList *weft_symbol_list_read(const char *path, GError **error);

/* The same for the @text of a file, which it changes. */
WeftSymbolList *weft_symbol_list_parse(const char *path, char *text, GError **error);
void weft_symbol_list_free(WeftSymbolList *self);

/* Whether it is nm's output and named after @binary_name, as "libz.so.1.nm" and "libz.txt" are after "libz.so.1". */
gboolean weft_symbol_list_is_for(const WeftSymbolList *self, const char *binary_name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSymbolList, weft_symbol_list_free)
