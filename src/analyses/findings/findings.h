/* findings.h: what an expert would notice in an experiment, ranked by the time that it cost. */
#pragma once

#include "output.h"

#define WEFT_FINDINGS_ID "findings"
#define WEFT_MAX_FINDING_PARTIES 4

typedef struct WeftSurvey WeftSurvey;
typedef struct WeftSurveyedHost WeftSurveyedHost;
typedef struct WeftSuspect WeftSuspect;

/* One kind of trouble: how to notice it, and what shows it. */
typedef struct {
    const char *kind;
    const char *title; /* not yet translated */

    const char *view;  /* the id of the timeline with the evidence */
    const char *table; /* likewise of a table, or NULL */
    const char *order; /* the column of that to sort by, largest first; or NULL */

    /* It has one of these, or more; see survey.h. */
    void (*look)(WeftSurvey *survey);
    void (*look_at_host)(WeftSurvey *survey, const WeftSurveyedHost *host);
    void (*look_at_thread)(WeftSurvey *survey, const WeftSuspect *suspect);
} WeftRule;

/* It borrows nothing from its experiment. */
typedef struct {
    const WeftRule *rule;
    gint64 cost_ns;
    WeftRange range;     /* of the worst occurrence, or of all where none stands out */
    WeftThreadId thread; /* whom it happened to, or WEFT_NO_THREAD */
    const char *advice;  /* translated */

    /* A rule may leave these at zero. */
    WeftThreadId parties[WEFT_MAX_FINDING_PARTIES]; /* who else had a part, the most to blame first */
    WeftThreadId subject;                           /* whose path or jobs the evidence is, if not the thread's */
    WeftRange context;                              /* what the view shows, if more than the range */
    char *filter;                                   /* picks the evidence out of the table */
    gboolean filter_names_hosts;                    /* else the survey narrows it to the finding's host */
    gint32 tid;                                     /* without a thread */
    char *host;                                     /* likewise; its name */

    char *summary; /* printable; one sentence or a few */
} WeftFinding;

/* NULL-terminated. */
extern const WeftRule *const weft_rules[];

/* Of WeftFinding, the costliest first. @experiment has the analyses of weft_findings_output. It may take a while, and
 * ends early on @cancellable, which may be NULL. */
GArray *weft_findings_list(WeftExperiment *experiment, WeftRange range, GCancellable *cancellable);

/* The settings with which @output, its rule's view or table, shows the evidence; NULL if it needs none. */
GHashTable *weft_finding_dup_settings(const WeftFinding *self, const WeftOutput *output,
                                      const WeftExperiment *experiment);

extern const WeftOutput weft_findings_output;
