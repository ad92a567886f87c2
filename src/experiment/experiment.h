/* experiment.h: traces on one time axis, with their hosts and results, as far as they have loaded. Immutable. */
#pragma once

#include "clock-map.h"
#include "results.h"
#include "store.h"
#include "units.h"

typedef struct WeftAnalysis WeftAnalysis;
typedef struct WeftCatalog WeftCatalog;
typedef struct WeftExperiment WeftExperiment;

typedef struct {
    char *path; /* it starts as the user gave it */
    char *name; /* a short end of the path that tells it from the others: "kernel", "web/ust/uid/0/64-bit" */
    guint host;
    gint64 shift_ns; /* added to its times when they are read; always 0 for a kernel trace */
    WeftStore *store;
    gint64 user_shift_ns; /* how far the user has moved it; @store's times include that */
    char *disk_path;      /* where its files are: in the cache, if @path leads into an archive */
} WeftTrace;

typedef struct {
    char *id;
    char *name;         /* unique in the experiment; "" for the one host of traces that name none */
    WeftClockMap clock; /* from its own to the experiment's; its traces' stores have been through it */
} WeftHost;

/* As weft_store_get_range(), on the experiment's clock. */
WeftRange weft_trace_get_range(const WeftTrace *self);

/* As weft_store_count_before(), on the experiment's clock. */
guint64 weft_trace_count_before(const WeftTrace *self, gint64 time_ns);

/* What its tracer may have dropped in @range. */
void weft_trace_count_losses(const WeftTrace *self, WeftRange range, guint64 *n_events, guint64 *n_packets);

WeftExperiment *weft_experiment_ref(WeftExperiment *self);
void weft_experiment_unref(WeftExperiment *self);

/* What to call it in a title. */
const char *weft_experiment_get_name(const WeftExperiment *self);

/* As it loads, traces and hosts are only ever added at the end. */
guint weft_experiment_get_n_traces(const WeftExperiment *self);
const WeftTrace *weft_experiment_get_trace(const WeftExperiment *self, guint index);
guint weft_experiment_get_n_hosts(const WeftExperiment *self);
const WeftHost *weft_experiment_get_host(const WeftExperiment *self, guint index);
gboolean weft_experiment_find_host(const WeftExperiment *self, const char *id, guint *host);

guint64 weft_experiment_get_n_events(const WeftExperiment *self);

/* From the first event to one nanosecond after the last, or after the last slice; empty with no events. */
WeftRange weft_experiment_get_range(const WeftExperiment *self);

/* Whether times count from the Unix epoch, and so can be shown as dates. */
gboolean weft_experiment_has_wall_clock(const WeftExperiment *self);

/* Of WeftLoss: those of every trace, on the experiment's clock, in order of start. */
const GArray *weft_experiment_get_losses(const WeftExperiment *self);

/* Everything that the user should know about what was read. NULL-terminated; not yet printable. */
const char *const *weft_experiment_get_warnings(const WeftExperiment *self);

/* The analysis whose results gave rise to @warning, which is one of those; NULL if it is about the traces. */
const WeftAnalysis *weft_experiment_get_warning_source(const WeftExperiment *self, const char *warning);

/* The one that it was loaded with, or NULL. */
WeftCatalog *weft_experiment_get_catalog(const WeftExperiment *self);

/* @part is as the analysis's scope says. NULL where it was not asked for, has not begun, or has nothing to read. */
WeftResults *weft_experiment_get_results(const WeftExperiment *self, const WeftAnalysis *analysis, guint part);

/* Whose results hold @history, with their @part; NULL if nobody's. */
const WeftAnalysis *weft_experiment_find_history(const WeftExperiment *self, const WeftHistory *history, guint *part);

/* Why @analysis gave up on some part, or NULL. */
const char *weft_experiment_get_failure(const WeftExperiment *self, const WeftAnalysis *analysis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftExperiment, weft_experiment_unref)
