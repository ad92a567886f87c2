/* suggestions.h: what may be typed at a place in an analysis file, by the grammar, the file itself and the traces. */
#pragma once

#include "catalog.h"

typedef struct {
    char *name;
    char *note; /* printable; may be "" */
    char *text; /* what is inserted */
    guint back; /* how many characters before its end the cursor goes */
} WeftSuggestion;

typedef struct {
    GPtrArray *items; /* of WeftSuggestion */
    guint n_typed;    /* the characters before the place that one replaces */
    gboolean is_in_markup;
} WeftSuggestions;

/* All that would fit at @offset, a count of bytes, whatever has been typed of it. @catalog and @experiment may be
 * NULL. Not on the main thread. */
WeftSuggestions *weft_suggestions_new(const char *text, gsize offset, const WeftCatalog *catalog,
                                      const WeftExperiment *experiment);
void weft_suggestions_free(WeftSuggestions *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSuggestions, weft_suggestions_free)
