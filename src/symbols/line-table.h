/* line-table.h: source files and lines from DWARF. One thread at a time.
 *
 * This keeps to libdw's dwarf_* calls: only its dwfl_* calls ever ask a debuginfod server. */
#pragma once

#include "symbol-places.h"

typedef struct WeftLineTable WeftLineTable;

/* NULL if @file has no DWARF that can be read. */
WeftLineTable *weft_line_table_new(const WeftElfFile *file, WeftSymbolPlaces *places);
void weft_line_table_free(WeftLineTable *self);

/* The source file of the code at @offset from the file's start address, or NULL. */
char *weft_line_table_dup_file(WeftLineTable *self, guint64 offset, guint *line);
