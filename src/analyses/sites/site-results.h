/* site-results.h: what the call-site analysis writes. Sites are kept as the functions of call stacks are. */
#pragma once

#include "event-list.h"
#include "stacks/stack-events.h"
#include "stacks/stack-results.h"

enum {
    WEFT_SITE_RECORDS_USES = WEFT_STACK_RECORDS_REPORT + 1, /* in order; only in finished results */
};

/* From this event on, an address of a process means @site. */
typedef struct {
    gint64 process;
    guint64 address;
    guint64 event; /* in the trace's store */
    guint64 site;
} WeftSiteUse;

/* For sorting: by its members, in their order. */
int weft_site_use_compare(gconstpointer a, gconstpointer b);

/* Borrowed from one trace's results. */
typedef struct {
    WeftStackResults sites;
    const WeftSiteUse *uses;
    gsize n_uses;
} WeftSiteResults;

WeftSiteResults weft_site_results_of(const WeftResults *results);

/* Whether its events have a site: they have the context, and come from the program rather than from the tracer. */
gboolean weft_event_class_has_site(const WeftEventClass *class);

typedef struct {
    WeftStackEvent base;
    gboolean has_site;
} WeftSiteEvent;

/* One for each group of @chunk, before its first event. */
WeftSiteEvent *weft_site_events_new(const WeftStore *store, const WeftChunk *chunk);

/* The number of the site of @event, whose class has one; or 0. */
guint32 weft_site_results_find(const WeftSiteResults *self, const WeftStackEvent *event);

/* As "function (file:line)", not yet printable; NULL if @event has no site. It reads no file once
 * weft_naming_look_up_all() has run. */
char *weft_listed_event_dup_site(const WeftListedEvent *event, const WeftExperiment *experiment);
