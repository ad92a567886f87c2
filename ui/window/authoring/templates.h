/* templates.h: a small working analysis of each kind, to start from. */
#pragma once

#include "shelf.h"

/* An item for each, which activates win.new-analysis with its kind. */
GMenuModel *weft_templates_new_menu(void);

/* A path in the user's folder whose name no file or analysis of @shelf has. */
char *weft_template_dup_path(const char *kind, const WeftShelf *shelf);

/* With ids made from the name of @path. NULL if there is no such kind. */
char *weft_template_dup_text(const char *kind, const char *path);
