/* binary-search.h: finds the files that hold a module's symbols, and refuses those of another build. */
#pragma once

#include "module.h"
#include "symbol-places.h"

typedef struct {
    WeftElfFile *file;       /* the binary or a debug file that stands in for it; or NULL */
    WeftElfFile *debug;      /* a file with more than @file has, or NULL */
    char *complaint;         /* about the first file that was turned down, or NULL */
    gboolean is_other_build; /* that file is sound, but not the one that was traced */
} WeftBinary;

WeftBinary weft_binary_find(WeftSymbolPlaces *places, const WeftModule *module);
void weft_binary_clear(WeftBinary *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftBinary, weft_binary_clear)
