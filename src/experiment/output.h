/* output.h: a view or a table, described so that either front end can offer it. */
#pragma once

#include "analysis.h"
#include "chart.h"
#include "distribution.h"
#include "flame-graph.h"
#include "table.h"

typedef enum {
    WEFT_OUTPUT_TIMELINE,
    WEFT_OUTPUT_CHART,
    WEFT_OUTPUT_TABLE,
    WEFT_OUTPUT_DISTRIBUTION,
    WEFT_OUTPUT_FLAME_GRAPH,
} WeftOutputKind;

typedef struct WeftFilter WeftFilter;
typedef struct WeftOutput WeftOutput;
typedef struct WeftOutputParameter WeftOutputParameter;

/* Building one may take a while: not on the main thread. */
struct WeftOutput {
    const char *id;          /* a view and a table may share one */
    const char *title;       /* not yet translated */
    const char *description; /* likewise */
    WeftOutputKind kind;
    gboolean is_on_request; /* the window neither shows it nor runs its analyses until asked */

    /* Both are NULL-terminated, or NULL. It is on offer when any one of @analyses can run, and always with none. It
     * also reads @helpers where they can. */
    const WeftAnalysis *const *analyses;
    const WeftAnalysis *const *helpers;
    const WeftAnalysis *helper_between_hosts; /* one more, which is not worth running for a single host; or NULL */

    /* If set, some trace must also pass this. @missing then says what is needed; not yet translated. */
    gboolean (*has_events)(const WeftStore *store);
    const char *missing;
    WeftEventNeeds events; /* beyond those of its first analysis */

    union {
        WeftTimeline *(*build_timeline)(const WeftOutput *self, WeftExperiment *experiment);
        WeftChart *(*build_chart)(const WeftOutput *self, WeftExperiment *experiment);
        WeftTable *(*build_table)(const WeftOutput *self, WeftExperiment *experiment, WeftRange range);
        WeftDistribution *(*build_distribution)(const WeftOutput *self, WeftExperiment *experiment);
        WeftFlameGraph *(*build_flame_graph)(const WeftOutput *self, WeftExperiment *experiment, WeftRange range);
    };

    /* For a family whose segments depend on its settings; else NULL. See segment-outputs.h. */
    WeftSegmentSet *(*dup_segments)(const WeftOutput *self, WeftExperiment *experiment);

    const char *family; /* the id of the table that it is, or goes with; or NULL */
    const char *facet;  /* its name on that table's page, not yet translated; NULL if it is not there */
    gboolean is_prose;  /* a table whose last column is sentences, to be read whole */

    /* How the window first shows a table. Neither changes what the command line prints. */
    gboolean is_by_process;  /* it is narrowed to the process of the focused thread */
    const char *first_order; /* the column that it is sorted by, rising; or NULL to leave it as it was built */

    /* See output-settings.h. The first is NULL-terminated, and any may be NULL. */
    const WeftOutputParameter *const *parameters;
    const char *prompt; /* how to give those that it needs, in the window; not yet translated */
    gboolean (*check_settings)(const WeftOutput *self, WeftExperiment *experiment, GError **error);

    /* For settings that pass the check: the time that they are about, and newly allocated sentences of caution. */
    WeftRange (*get_range)(const WeftOutput *self, WeftExperiment *experiment);
    void (*add_warnings)(const WeftOutput *self, WeftExperiment *experiment, GPtrArray *warnings);

    GHashTable *settings;
    WeftFilter *filter; /* borrowed, or NULL; only outputs about calls obey it */
    GCancellable *cancellable;
};

#define WEFT_ANALYSES(...) ((const WeftAnalysis *const[]){__VA_ARGS__, NULL})

/* Whether it is on offer. If not, @error says why, as for weft_analysis_check(). */
gboolean weft_output_check(const WeftOutput *self, const WeftExperiment *experiment, GError **error);

/* Adds those that it reads to @analyses, unless they are there. The loader sees to its helper between hosts. */
void weft_output_add_analyses(const WeftOutput *self, GPtrArray *analyses);

/* With one host, people are spared a column that is the same all the way down. */
static inline gboolean
weft_experiment_shows_column(const WeftExperiment *self, const WeftTableColumn *column)
{
    return !column->is_for_programs && (weft_experiment_get_n_hosts(self) > 1 || !g_str_equal(column->name, "host"));
}

/* The id of the first of its analyses, or NULL. */
static inline const char *
weft_output_get_source_id(const WeftOutput *self)
{
    return self->analyses != NULL ? self->analyses[0]->id : NULL;
}
