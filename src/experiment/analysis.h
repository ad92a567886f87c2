/* analysis.h: what an analysis declares, so that the loader can run and cache it and the front ends can offer it. */
#pragma once

#include "chart.h"
#include "experiment.h"
#include "results-writer.h"
#include "table.h"

/* One run of an analysis over one host: the first member of the analysis's own structure. */
typedef struct {
    const WeftAnalysis *analysis;
} WeftPass;

typedef struct {
    const char *key;
    const char *description;    /* not yet translated */
    const char *const *choices; /* NULL-terminated; the first is the default */
} WeftParameter;

/* Runs once a host, over that host's traces in time order. Of traces that overlap it gets the one that it rates best.
 *
 * A pass may start while its trace is still being imported. Each store that it is handed is then a longer view of
 * the same trace, valid for that call only. Where it must look ahead past what has arrived, it guesses. */
struct WeftAnalysis {
    const char *id;
    guint version; /* part of the cache key: raise it whenever results change */
    const WeftSchema *schema;
    const WeftParameter *parameters;
    guint n_parameters;
    const char *missing; /* which events it needs and how to record them; not yet translated */

    /* How much of use @store holds; 0 if the analysis cannot run on it. */
    guint64 (*rate)(const WeftStore *store);

    /* @arguments has a value for each parameter. */
    WeftPass *(*pass_new)(WeftResultsWriter *out, const char *const *arguments);
    void (*pass_free)(WeftPass *pass);

    /* For each trace: begin (it has at least one chunk), feed every chunk in order, end. */
    void (*begin_trace)(WeftPass *pass, const WeftStore *store);
    void (*feed)(WeftPass *pass, const WeftStore *store, guint chunk);

    /* FALSE if a guess proved wrong. The pass is then thrown away and run again on the store as it now is. */
    gboolean (*end_trace)(WeftPass *pass, const WeftStore *store);

    /* Brings the records up to date, before a preview. */
    void (*publish)(WeftPass *pass);

    /* After the last trace: closes every attribute and publishes. */
    void (*finish)(WeftPass *pass);

    /* Adds what the user should know about @results, as newly allocated sentences. */
    void (*add_warnings)(const WeftResults *results, GPtrArray *warnings);

    /* A phrase on what the analysis chose where the trace left it open. */
    char *(*dup_method)(const WeftResults *results);
};

typedef enum {
    WEFT_OUTPUT_TIMELINE,
    WEFT_OUTPUT_CHART,
    WEFT_OUTPUT_TABLE,
} WeftOutputKind;

/* A view or a table. Building one may take a while: not on the main thread. */
typedef struct {
    const char *id;
    const char *title;       /* not yet translated */
    const char *description; /* likewise */
    WeftOutputKind kind;
    const WeftAnalysis *analysis; /* NULL if events alone are enough */
    union {
        WeftTimeline *(*build_timeline)(WeftExperiment *experiment);
        WeftChart *(*build_chart)(WeftExperiment *experiment);
        WeftTable *(*build_table)(WeftExperiment *experiment, WeftRange range);
    };
} WeftOutput;

/* Whether some trace has what @analysis (NULL for none) needs; it need not have run. If not, @error says what is
 * missing, as WEFT_ERROR_UNAVAILABLE. */
gboolean weft_analysis_check(const WeftAnalysis *analysis, const WeftExperiment *experiment, GError **error);
