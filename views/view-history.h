/* view-history.h: the places that a view model has been at, for going back and forward. */
#pragma once

#include "scene.h"
#include "view-model.h"

typedef struct WeftViewHistory WeftViewHistory;

WeftViewHistory *weft_view_history_new(void);
void weft_view_history_free(WeftViewHistory *self);

/* Tells it where @model now is. Changes of one kind in quick succession, as in a drag, make one step; a new subject
 * always makes its own. What lay ahead is forgotten. */
void weft_view_history_note(WeftViewHistory *self, const WeftViewModel *model, const WeftScene *scene, gint64 now_us);

/* Replaces the present place, for a change that the user did not make. */
void weft_view_history_amend(WeftViewHistory *self, const WeftViewModel *model, const WeftScene *scene);

/* The next change makes a step of its own, however soon it comes. */
void weft_view_history_end_step(WeftViewHistory *self);

/* Moves @model back (@direction -1) or forward (1). FALSE if there is nothing there. */
gboolean weft_view_history_go(WeftViewHistory *self, int direction, WeftViewModel *model, const WeftScene *scene);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftViewHistory, weft_view_history_free)
