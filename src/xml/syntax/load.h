/* load.h: what every step of loading one file shares. */
#pragma once

#include "arena.h"
#include "xml-diagnostic.h"

typedef struct {
    const char *name;
    WeftArena *arena;
    GPtrArray *regexes; /* owned here, lent to programs */
    GPtrArray *diagnostics;
    guint n_errors;
    gsize n_path_steps;
} WeftXmlLoad;

void weft_xml_load_error(WeftXmlLoad *self, WeftXmlPlace place, const char *format, ...) G_GNUC_PRINTF(3, 4);
void weft_xml_load_warn(WeftXmlLoad *self, WeftXmlPlace place, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether so much has been said that more is dropped, and is not worth working out. */
gboolean weft_xml_load_is_flooded(const WeftXmlLoad *self);
