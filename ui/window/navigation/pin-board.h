/* pin-board.h: the pinned rows of all timelines, which stay under the ruler however their sections scroll. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_PIN_BOARD (weft_pin_board_get_type())
G_DECLARE_FINAL_TYPE(WeftPinBoard, weft_pin_board, WEFT, PIN_BOARD, GtkBox)

GtkWidget *weft_pin_board_new(WeftViewpoint *viewpoint);
