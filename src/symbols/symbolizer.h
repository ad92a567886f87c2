/* symbolizer.h: addresses to names. Any thread may ask; the first question about a module reads its files, so the main
 * thread should not. Answers are worked out once and last as long as the symbolizer. To search more places, make
 * another. Names are the bytes of a file; see text.h. */
#pragma once

#include "module.h"
#include "symbol-places.h"

typedef struct {
    const char *label;    /* the function, else "library+0xoffset", else the address */
    const char *function; /* demangled, or NULL. One function of one binary is one pointer. */
    const char *library;  /* the last part of the module's path, "kernel" or a kernel module; or NULL */
} WeftSymbol;

typedef enum {
    WEFT_ADDRESS_EXACT,  /* a function's entry, or the innermost frame of a sample */
    WEFT_ADDRESS_RETURN, /* a call site or an outer frame: the call is just before it */
} WeftAddressKind;

typedef enum {
    WEFT_MODULE_MISSING,
    WEFT_MODULE_REFUSED,    /* only another build was found */
    WEFT_MODULE_UNREADABLE, /* what was found is damaged, not ELF, or not ours to read */
    WEFT_MODULE_STRIPPED,   /* it was found without its symbol table, and an address had no name */
} WeftModuleTrouble;

typedef struct {
    WeftModuleTrouble trouble;
    const char *path;     /* in the trace */
    const char *build_id; /* or NULL */
    const char *message;  /* names the module, any file that was turned down, and why */
    const char *reason;   /* the last two of those */
} WeftModuleProblem;

typedef struct WeftSymbolizer WeftSymbolizer;

WeftSymbolizer *weft_symbolizer_new_take(WeftSymbolPlaces *places);
WeftSymbolizer *weft_symbolizer_ref(WeftSymbolizer *self);
void weft_symbolizer_unref(WeftSymbolizer *self);

/* These three never return NULL. */
const WeftSymbol *weft_symbolizer_resolve(WeftSymbolizer *self, const WeftModule *module, guint64 address,
                                          WeftAddressKind kind);

/* An address in no known module: perf maps, nm's output and named executables with fixed addresses may have it. */
const WeftSymbol *weft_symbolizer_resolve_bare(WeftSymbolizer *self, gint64 pid, guint64 address, WeftAddressKind kind);
const WeftSymbol *weft_symbolizer_resolve_kernel(WeftSymbolizer *self, guint64 address, WeftAddressKind kind);

/* The source file of @symbol's address, or NULL. The first call for a module reads its DWARF. */
const char *weft_symbolizer_get_source(WeftSymbolizer *self, const WeftSymbol *symbol, guint *line);

/* How much memory the module's file takes, for a trace that does not say; 0 without the file. */
guint64 weft_symbolizer_measure(WeftSymbolizer *self, const WeftModule *module);

/* Of borrowed WeftModuleProblem, by path: one for each module asked about so far that left an address nameless. */
GPtrArray *weft_symbolizer_dup_problems(WeftSymbolizer *self);

/* As weft_symbol_places_dup_warnings(). While there are problems, also each named binary that fits no module. */
GStrv weft_symbolizer_dup_warnings(WeftSymbolizer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSymbolizer, weft_symbolizer_unref)
