/* catalog.h: every analysis, view and table on offer. Immutable once it has been filled. */
#pragma once

#include "output.h"

WeftCatalog *weft_catalog_new(void);
WeftCatalog *weft_catalog_ref(WeftCatalog *self);
void weft_catalog_unref(WeftCatalog *self);

/* What is added is borrowed, and its id is new to the catalog. */
void weft_catalog_add_analysis(WeftCatalog *self, const WeftAnalysis *analysis);
void weft_catalog_add_output(WeftCatalog *self, const WeftOutput *output);
void weft_catalog_add_outputs(WeftCatalog *self, const WeftOutput *outputs, gsize n_outputs);

/* Adds a copy of @output, unless one of its kind has its id. */
void weft_catalog_offer(WeftCatalog *self, const WeftOutput *output);

/* What these return lasts as long as the catalog. */
gpointer weft_catalog_copy(WeftCatalog *self, gconstpointer data, gsize size);
const char *weft_catalog_printf(WeftCatalog *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Frees @owned with the catalog, for the sake of entries that are not static. Returns it. */
gpointer weft_catalog_keep(WeftCatalog *self, gpointer owned, GDestroyNotify free_func);

/* Both are NULL-terminated. Views come in the order that the window stacks them. */
const WeftAnalysis *const *weft_catalog_get_analyses(const WeftCatalog *self);
const WeftOutput *const *weft_catalog_get_outputs(const WeftCatalog *self);

/* NULL if there is none called @id. */
const WeftAnalysis *weft_catalog_find_analysis(const WeftCatalog *self, const char *id);
const WeftOutput *weft_catalog_find_view(const WeftCatalog *self, const char *id);
const WeftOutput *weft_catalog_find_table(const WeftCatalog *self, const char *id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCatalog, weft_catalog_unref)
