/* kept-prompt.h: lists the filters that have been named, to use or forget one, or to keep the present one. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

void weft_kept_prompt_show(GtkWidget *origin, WeftViewpoint *viewpoint);

/* Keeps the filter of @viewpoint as @name, or with @forgets removes the one of that name. A remark tells how it went.
 */
void weft_kept_prompt_store(WeftViewpoint *viewpoint, const char *name, gboolean forgets);
