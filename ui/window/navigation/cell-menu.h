/* cell-menu.h: the context menu of a table. */
#pragma once

#include "grid-painter.h"

#include <gio/gio.h>

/* @tests are filters, each of which it offers to keep to or to leave out. It sorts by any column of @frame. */
GMenu *weft_cell_menu_new(const WeftGridFrame *frame, const GPtrArray *tests);
