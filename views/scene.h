/* scene.h: an experiment with its timelines and charts built. Immutable. */
#pragma once

#include "output.h"

/* Of a timeline, a chart and an error, it has one. */
typedef struct {
    const WeftOutput *output;
    WeftTimeline *timeline;
    WeftChart *chart;
    GError *error; /* says which events are lacking */
} WeftView;

typedef struct {
    WeftExperiment *experiment;
    guint n_views;
    WeftView views[];
} WeftScene;

/* A view for each of @outputs (NULL-terminated) that is not a table. It may take a while: not on the main thread. */
WeftScene *weft_scene_new(WeftExperiment *experiment, const WeftOutput *const *outputs);
void weft_scene_free(WeftScene *self);

/* A row of one of its timelines. */
const WeftRow *weft_scene_get_row(const WeftScene *self, guint view, guint row);

/* The first view with rows for threads, or NULL. */
const WeftView *weft_scene_get_thread_view(const WeftScene *self);

/* Who recorded an event on @cpu at @time_ns, or WEFT_NO_THREAD. */
WeftThreadId weft_scene_get_running_thread(const WeftScene *self, guint host, int cpu, gint64 time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftScene, weft_scene_free)
