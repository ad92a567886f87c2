/* navigation.h: moves a view model about a scene. Each move sets the selection, the subject and the focus together. */
#pragma once

#include "scene.h"
#include "view-model.h"

/* What pointing at @time_ns means. Where nothing happens at that instant, it is the longest thing that does happen
 * within @reach_ns, since a mark one pixel wide is hard to hit. FALSE where the row is blank. */
gboolean weft_row_pick(const WeftRow *row, gint64 time_ns, gint64 reach_ns, WeftInterval *interval);

/* A walk over the intervals of @attribute in @direction (1 or -1) from @from_ns looks up the time that the first gives,
 * and after each interval the time that the second gives. */
gint64 weft_walk_start(const WeftHistory *history, WeftAttribute attribute, gint64 from_ns, int direction);
gint64 weft_walk_past(WeftRange range, int direction);

/* Leaves the selection as it is. */
void weft_go_to_row(WeftViewModel *model, const WeftScene *scene, guint view, guint row);

/* Selects @time_ns, and the interval of the row that covers it. */
void weft_go_to_interval(WeftViewModel *model, const WeftScene *scene, guint view, guint row, gint64 time_ns);

/* The same on the row of @thread. */
void weft_go_to_thread(WeftViewModel *model, const WeftScene *scene, WeftThreadId thread, gint64 time_ns);

/* Fits @span, and selects its start, or with @selects_all all of it. A selected range gives way only to the latter,
 * since tables would change with it. */
void weft_go_to_span(WeftViewModel *model, WeftRange span, gboolean selects_all);

/* @event_row is a row of the experiment's event list. */
void weft_go_to_event(WeftViewModel *model, const WeftScene *scene, guint64 event_row);

/* The same for a row of an earlier @experiment of the same traces. */
void weft_go_to_event_of(WeftViewModel *model, const WeftScene *scene, const WeftExperiment *experiment,
                         guint64 event_row);

/* To the start of the next (@direction 1) or the previous (-1) state of the current row, or with no row, event. */
gboolean weft_go_by_state(WeftViewModel *model, const WeftScene *scene, int direction);

/* To the thread that caused the focused thread's state. If there is none, @remark says why. */
gboolean weft_go_to_waker(WeftViewModel *model, const WeftScene *scene, char **remark);

/* To the next thread that the focused one wakes or starts. */
gboolean weft_go_to_woken(WeftViewModel *model, const WeftScene *scene);

/* Fits the selected range, else the subject, else the focused thread's life. */
gboolean weft_go_to_fit(WeftViewModel *model, const WeftScene *scene);

/* Finds the subject again in another scene of the same traces, which may be longer or have other views. */
void weft_go_to_scene(WeftViewModel *model, const WeftScene *old_scene, const WeftScene *new_scene);

/* The subject's row, else the focused thread's. */
gboolean weft_view_model_find_row(const WeftViewModel *self, const WeftScene *scene, guint *view, guint *row);

/* The row of the subject if it is an event, else of the first event from the start of the selection on. */
guint64 weft_view_model_find_event(const WeftViewModel *self, const WeftScene *scene);
