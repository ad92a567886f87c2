/* following.h: moves a view model along with the scheduler. @direction is 1 or -1. */
#pragma once

#include "scene.h"
#include "view-model.h"

typedef enum {
    WEFT_FOLLOWED,
    WEFT_FOLLOWED_TO_END,
    WEFT_NOTHING_TO_FOLLOW,
} WeftFollowing;

/* To where the focused thread next gets a CPU, on that CPU's row. */
WeftFollowing weft_follow_thread(WeftViewModel *model, const WeftScene *scene, int direction);

/* To the next thread that gets the CPU, on that thread's row. The CPU is the selected row's, or else the one that the
 * focused thread is on, is waiting for or was last on. */
WeftFollowing weft_follow_cpu(WeftViewModel *model, const WeftScene *scene, int direction);

typedef struct {
    guint view, row;
} WeftRowPlace;

/* Selects and fits a wait of the focused thread for a CPU: the selected one, or else the longest in the selected range
 * or in sight. Returns the rows (of WeftRowPlace) of the thread, of what woke or preempted it, and of that CPU; or NULL
 * if there is no such wait. */
GArray *weft_go_to_wait(WeftViewModel *model, const WeftScene *scene);

/* The row that shows who had that CPU. */
gboolean weft_scene_find_cpu(const WeftScene *scene, guint host, gint64 number, guint *view, guint *row);

/* The events of one CPU or one thread. */
typedef struct {
    const char *name; /* "cpu" or "tid"; NULL for all events */
    gint64 number;
    guint host;
} WeftEventScope;

/* Of the selected CPU's row, else of the focused thread. */
WeftEventScope weft_view_model_get_scope(const WeftViewModel *self, const WeftScene *scene);

/* As a filter, which cannot tell hosts apart. */
char *weft_event_scope_dup_test(WeftEventScope self);

/* The row of its first event at or after @row, or of its last before it; or WEFT_NO_MATCH. Not on the main thread. */
guint64 weft_event_scope_seek(WeftEventScope self, WeftExperiment *experiment, guint64 row, int direction,
                              GCancellable *cancellable);
