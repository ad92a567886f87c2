/* excerpt-dialog.h: "Save Selection As Trace": asks for a format and a place, and has `weft export` write it. */
#pragma once

#include "dispatch.h"

/* With no range selected, it offers the visible one. */
void weft_excerpt_dialog_present(WeftDispatch *dispatch, WeftViewpoint *viewpoint);
