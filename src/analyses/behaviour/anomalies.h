/* anomalies.h: a trace scored against a baseline, window by window. Immutable. */
#pragma once

#include "habits.h"

/* An act that the baseline lacks for its program, however often it came. */
typedef struct {
    const char *act;
    const char *program;
    WeftStrangeness strangeness;
    guint64 count;

    /* Of the first time. */
    gint64 time_ns;
    guint host;
    gint32 tid;
} WeftNewAct;

typedef struct {
    const WeftProgramProfile *seen;
    const WeftProgramProfile *known; /* its own in the baseline, else the most like it, else an empty one named "" */
    double distance;                 /* or NaN */
    WeftGram most_different;
    guint64 n_windows, n_flagged, n_flagged_by_grams;
    double resource_score;

    /* The rest is private. */
    WeftHabits *habits;
    GHashTable *evidence; /* by act */
    GHashTable *prefixes;
    guint n_symbols;
} WeftScoredProgram;

typedef struct {
    const WeftScoredProgram *program;
    guint host;
    gint32 tid;
    WeftRange range;
    guint n_calls;

    double resource_score; /* that of its strangest act, so that no amount of other calls lowers it */
    const char *evidence;  /* its strange acts, the strangest first; or NULL */
    const char *acts;      /* its first few, if either score flags it; or NULL */

    double novelty; /* both are NaN with no n-grams */
    double surprise;
    WeftGram new_gram; /* the first, or zeros */
} WeftScoredWindow;

static inline gboolean
weft_scored_window_is_flagged(const WeftScoredWindow *self)
{
    return self->resource_score > WEFT_RESOURCE_THRESHOLD;
}

static inline gboolean
weft_scored_window_has_odd_grams(const WeftScoredWindow *self)
{
    return self->novelty > self->program->known->threshold;
}

typedef struct {
    WeftProfiles *baseline; /* has the symbols of all n-grams */
    WeftProfiles *seen;
    GPtrArray *programs; /* of WeftScoredProgram, by name */
    GArray *windows;     /* of WeftScoredWindow; a thread's are in order */
    GPtrArray *evidence; /* of WeftNewAct */
    GStringChunk *texts;
} WeftAnomalies;

/* Takes @baseline, which also gives @question its length and symbols. It borrows the experiment. */
WeftAnomalies *weft_anomalies_new(WeftProfiles *baseline, WeftCallQuestion question);
void weft_anomalies_free(WeftAnomalies *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftAnomalies, weft_anomalies_free)
