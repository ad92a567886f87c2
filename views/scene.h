/* scene.h: an experiment with its timelines and charts built. Immutable. */
#pragma once

#include "output.h"

/* Of a timeline, a chart, a distribution, a flame graph and an error, it has one. */
typedef struct {
    const WeftOutput *output;
    WeftTimeline *timeline;
    WeftChart *chart;
    WeftDistribution *distribution;
    WeftFlameGraph *flames;
    GError *error; /* says which events are lacking */
} WeftView;

typedef struct {
    WeftExperiment *experiment;
    guint n_views;
    WeftView views[];
} WeftScene;

/* A view for each of @outputs (NULL-terminated) that is not a table. It may take a while: not on the main thread. Flame
 * graphs are of @range, and the second leaves them out. */
WeftScene *weft_scene_new_over(WeftExperiment *experiment, const WeftOutput *const *outputs, WeftRange range);
WeftScene *weft_scene_new(WeftExperiment *experiment, const WeftOutput *const *outputs);

/* The same for the views of the experiment's catalog that are shown without being asked for. */
WeftScene *weft_scene_new_default(WeftExperiment *experiment);

/* What those views and the tables like them read. NULL-terminated. */
GPtrArray *weft_scene_dup_default_analyses(const WeftCatalog *catalog);

void weft_scene_free(WeftScene *self);

/* Whether any of its views is available. */
gboolean weft_scene_has_views(const WeftScene *self);

/* NULL if it has no such view. */
const WeftView *weft_scene_find_view(const WeftScene *self, const char *id);

/* A row of one of its timelines. */
const WeftRow *weft_scene_get_row(const WeftScene *self, guint view, guint row);

/* A reference to each of its timelines, for work that may outlast it. */
GPtrArray *weft_scene_dup_timelines(const WeftScene *self);

/* The first view with rows for threads, or NULL. */
const WeftView *weft_scene_get_thread_view(const WeftScene *self);

/* Who recorded an event on @cpu at @time_ns, or WEFT_NO_THREAD. */
WeftThreadId weft_scene_get_running_thread(const WeftScene *self, guint host, int cpu, gint64 time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftScene, weft_scene_free)
