/* analysis.h: what an analysis declares, so that the loader can run and cache it. */
#pragma once

#include "experiment.h"
#include "results-writer.h"

/* One run of an analysis: the first member of the analysis's own structure. */
typedef struct {
    const WeftAnalysis *analysis;
} WeftPass;

typedef struct {
    const char *key;
    const char *description;    /* not yet translated */
    const char *const *choices; /* NULL-terminated; the first is the default */
} WeftParameter;

/* What to record for an analysis, in current LTTng's names. Each is NULL, or a list with commas in which "*" is any
 * text. `weft record` enables these, and whatever tells the user how to record is made from them. */
typedef struct {
    const char *kernel; /* tracepoints; with these or @syscalls go those of the analysis that it needs */
    const char *syscalls;
    const char *user;     /* user-space tracepoints */
    const char *contexts; /* of those, beside the thread and process that they always have */
    const char *preload;  /* the libraries that emit them */
} WeftEventNeeds;

/* What one run covers, which is called a part of the experiment. */
typedef enum {
    WEFT_PER_HOST, /* its traces one after another; of traces that overlap, the one that the analysis rates best */
    WEFT_PER_TRACE,
    WEFT_PER_EXPERIMENT, /* all traces, merged by time */
} WeftAnalysisScope;

typedef struct WeftContribution WeftContribution;
typedef struct WeftReplayClass WeftReplayClass;
typedef struct WeftSegmentLayout WeftSegmentLayout;

/* See contribution.h. */
typedef struct {
    const WeftContribution *contribution;
    WeftResults *results;
} WeftContributed;

typedef struct {
    const WeftAnalysis *analysis;
    WeftResultsWriter *out;
    const char *const *arguments; /* a value for each parameter */
    const WeftResults *needed;    /* those of the analysis that it needs, on the same host; or NULL */
    const WeftContributed *contributed;
    guint n_contributed;
    const char *scratch_folder; /* for nameless files; or NULL */
} WeftPassSetup;

/* A trace as it is handed to a pass, valid for that call only. */
typedef struct {
    const WeftStore *store;
    guint number;    /* counts the traces of the pass */
    gint64 shift_ns; /* to be added to its times, so that results are on the experiment's clock */
    const char *host_id;
} WeftFedTrace;

/* "Why?", asked of one interval. */
typedef struct {
    const WeftExperiment *experiment;
    guint part;
    WeftAttribute attribute;
    gint64 time_ns;
    GCancellable *cancellable;
} WeftCauseQuestion;

/* The event that gave an attribute its value, and the rule by which it did. */
typedef struct {
    guint trace;
    guint64 event;    /* in that trace's store */
    const char *file; /* borrowed from the analysis */
    guint line;
    guint column;
} WeftCause;

/* A pass may start while its trace is still being imported. Each store that it is handed is then a longer view of
 * the same trace. Where it must look ahead past what has arrived, it guesses. */
struct WeftAnalysis {
    const char *id;
    guint version;           /* part of the cache key: raise it whenever results change */
    const char *fingerprint; /* likewise, for an analysis that is read from a file; or NULL */
    WeftAnalysisScope scope;
    const WeftAnalysis *needs;     /* one of host scope to run first, where it can; or NULL */
    gboolean is_for_several_hosts; /* with one it is not run */
    gboolean finds_messages;       /* between hosts, from which their clocks are set; see messages.h */
    const WeftSchema *schema;
    const WeftSegmentLayout *segments; /* see segment-outputs.h; or NULL */
    const WeftReplayClass *replay;     /* see replay.h; or NULL */
    const WeftParameter *parameters;
    guint n_parameters;
    const char *missing; /* what it needs, in words; not yet translated */
    WeftEventNeeds events;

    /* How much of use @store holds; 0 if the analysis cannot run on it. Only a new class may raise it from 0. */
    guint64 (*rate)(const WeftAnalysis *self, const WeftStore *store);

    WeftPass *(*pass_new)(const WeftPassSetup *setup);
    void (*pass_free)(WeftPass *pass);

    /* For each trace: begin (it has at least one chunk), feed every chunk in order, end. Beginning, ending and
     * publishing may be NULL. A feed that fails ends the analysis for good, with @error as the reason that the user
     * sees; the pass is still finished, so that its results can tell how that came about. */
    void (*begin_trace)(WeftPass *pass, const WeftFedTrace *trace);
    gboolean (*feed)(WeftPass *pass, const WeftFedTrace *trace, guint chunk, GError **error);

    /* In its place with WEFT_PER_EXPERIMENT, where all traces begin first: events @first to before @end of a chunk. */
    gboolean (*feed_merged)(WeftPass *pass, const WeftFedTrace *trace, guint chunk, guint first, guint end,
                            GError **error);

    /* FALSE if a guess proved wrong. The pass is then thrown away and run again on the store as it now is. */
    gboolean (*end_trace)(WeftPass *pass, const WeftFedTrace *trace);

    /* Long work after the last trace, a little at a time, until it sets @is_done. It fails as a feed does. May be NULL.
     */
    gboolean (*digest)(WeftPass *pass, gboolean *is_done, GError **error);

    /* Brings the records up to date, before a preview. */
    void (*publish)(WeftPass *pass);

    /* After the last trace: closes every attribute and publishes. */
    void (*finish)(WeftPass *pass);

    /* These may be NULL. The first adds what the user should know about @results, as newly allocated sentences. The
     * second gives a phrase on what the analysis chose where the trace left it open. */
    void (*add_warnings)(const WeftAnalysis *self, const WeftResults *results, GPtrArray *warnings);
    char *(*dup_method)(const WeftResults *results);

    /* NULL if it cannot tell. It may replay the trace: not on the main thread. */
    gboolean (*find_cause)(const WeftAnalysis *self, const WeftCauseQuestion *question, WeftCause *cause,
                           GError **error);
};

/* Whether some trace has what @self needs; it need not have run. If not, @error says what is missing, as
 * WEFT_ERROR_UNAVAILABLE. If it ran and gave up, @error says why, as WEFT_ERROR_BAD_INPUT. */
gboolean weft_analysis_check(const WeftAnalysis *self, const WeftExperiment *experiment, GError **error);

/* Parts are numbered as the experiment's hosts or traces are. */
guint weft_analysis_count_parts(const WeftAnalysis *self, const WeftExperiment *experiment);

/* Short, and unique among the parts; "" where the experiment is the one part. */
const char *weft_analysis_get_part_name(const WeftAnalysis *self, const WeftExperiment *experiment, guint part);

/* The host of a part; of the first trace, where the experiment is the one part. */
guint weft_analysis_get_part_host(const WeftAnalysis *self, const WeftExperiment *experiment, guint part);

/* Of WeftTrace, borrowed: those that @self can read. With WEFT_PER_EXPERIMENT, a pass numbers them in this order. */
GPtrArray *weft_analysis_dup_traces(const WeftAnalysis *self, const WeftExperiment *experiment);

/* How much of @range the traces of @host cover that @self can read: what its rates and shares are of. At least 1. */
gint64 weft_analysis_measure_cover(const WeftAnalysis *self, const WeftExperiment *experiment, guint host,
                                   WeftRange range);

/* How many parts have results. */
guint weft_analysis_count_results(const WeftAnalysis *self, const WeftExperiment *experiment);
