/* filter-completer.h: a list under an entry, of what may come at its cursor in a filter. */
#pragma once

#include "filter-source.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_FILTER_COMPLETER (weft_filter_completer_get_type())
G_DECLARE_FINAL_TYPE(WeftFilterCompleter, weft_filter_completer, WEFT, FILTER_COMPLETER, GtkPopover)

/* It becomes a child of @parent, which has @entry in it and must unparent all its children when it is disposed. */
WeftFilterCompleter *weft_filter_completer_new(GtkWidget *parent, GtkEntry *entry);

/* Shows the choices, or closes if there is none to speak of. Unless it @is_asked_for, it keeps quiet where no word has
 * been begun or is due. */
void weft_filter_completer_update(WeftFilterCompleter *self, const WeftFilterSchema *schema, gboolean is_asked_for);

/* Returns whether @key was for it. Tab takes a choice, as does Enter once one has been moved to. */
gboolean weft_filter_completer_take_key(WeftFilterCompleter *self, guint key);
