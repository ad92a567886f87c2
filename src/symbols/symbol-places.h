/* symbol-places.h: where binaries and lists of symbols may be. Filled on one thread, then handed to a symbolizer. */
#pragma once

#include "elf-file.h"

typedef struct WeftSymbolPlaces WeftSymbolPlaces;

WeftSymbolPlaces *weft_symbol_places_new(void);
void weft_symbol_places_free(WeftSymbolPlaces *self);

/* A copy of the traced machine's root folder. */
gboolean weft_symbol_places_set_sysroot(WeftSymbolPlaces *self, const char *path, GError **error);

/* What the user names: a folder, an ELF file, the output of nm, kallsyms or a perf map. A file is read now and a folder
 * when it is first needed. Earlier places win. */
gboolean weft_symbol_places_add(WeftSymbolPlaces *self, const char *path, GError **error);

/* The folders beside the trace at @path, such as "bin". Add these last. */
void weft_symbol_places_add_beside(WeftSymbolPlaces *self, const char *path);

/* Adds to the warnings below, for a caller that carries on without a place. */
void weft_symbol_places_warn(WeftSymbolPlaces *self, const char *message);

/* The rest is for the symbolizer, from any thread. All that is returned is borrowed. */

const char *weft_symbol_places_get_sysroot(const WeftSymbolPlaces *self);

/* Of strings: the folders in which a ".build-id" may be. */
const GPtrArray *weft_symbol_places_get_folders(const WeftSymbolPlaces *self);

/* Of strings, or NULL. */
const GPtrArray *weft_symbol_places_find_by_name(WeftSymbolPlaces *self, const char *name);

/* The same. The first call opens every file. */
const GPtrArray *weft_symbol_places_find_by_build_id(WeftSymbolPlaces *self, const char *build_id);

/* Of WeftSymbolList. */
const GPtrArray *weft_symbol_places_get_lists(WeftSymbolPlaces *self);

/* Of WeftElfFile: those that the user named. */
const GPtrArray *weft_symbol_places_get_binaries(const WeftSymbolPlaces *self);

/* What was wrong with the lists in folders, and which folders were too large, so far. The caller frees it. */
GStrv weft_symbol_places_dup_warnings(WeftSymbolPlaces *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSymbolPlaces, weft_symbol_places_free)
