/* arrangement.h: the order and the folds of a document's sections: as the user left them, or else as suits its traces.
 * Views go by their ids. Each change makes the keeper tell of the layout. */
#pragma once

#include "document.h"

/* Of WeftOutput: the scene's views from the top, closed ones included. */
GPtrArray *weft_arrangement_dup_order(WeftDocument *document);

/* Puts it just above or below @neighbour, whichever is the far side. */
void weft_arrangement_move_past(WeftDocument *document, const char *id, const char *neighbour);

gboolean weft_arrangement_is_folded(WeftDocument *document, const char *id);
void weft_arrangement_fold(WeftDocument *document, const char *id, gboolean is_folded);

/* Of the view that has all the room, or NULL. */
const char *weft_arrangement_get_maximized(WeftDocument *document);
void weft_arrangement_maximize(WeftDocument *document, const char *id);

/* Brings a view into sight, though it was closed, folded or behind a maximized one. */
void weft_arrangement_reveal(WeftDocument *document, const WeftVerdict *verdict);

/* Of its body, as the user has dragged it; or 0. */
int weft_arrangement_get_height(WeftDocument *document, const char *id);
void weft_arrangement_set_height(WeftDocument *document, const char *id, int height);

/* Goes back to the first views. */
void weft_arrangement_reset(WeftDocument *document);
