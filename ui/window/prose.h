/* prose.h: a table whose last column is sentences, to be read whole. "activated" passes the row whose link was chosen.
 */
#pragma once

#include "table.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_PROSE (weft_prose_get_type())
G_DECLARE_FINAL_TYPE(WeftProse, weft_prose, WEFT, PROSE, GtkBox)

/* Copies the first sentences of @table. */
void weft_prose_show(WeftProse *self, const WeftTable *table);
