/* containers.h: the PID namespaces of a host, and the one that each of its threads is in. */
#pragma once

#include "experiment.h"
#include "kernel/kernel-schema.h"

/* Containers are numbered from 1, each after the one that it is in. A reused inode gets a new number. */
typedef guint32 WeftContainerNumber;

#define WEFT_NO_CONTAINER 0u /* the host's own namespace */

/* The kernel's PROC_PID_INIT_INO. It gives out higher numbers to all others. */
#define WEFT_HOST_PID_NAMESPACE 0xEFFFFFFCu

#define WEFT_CONTAINER_KEY "container" /* in filters and tables */

typedef struct {
    guint32 inode;              /* 0 if the trace does not tell */
    guint32 level;              /* 1 directly on the host */
    WeftContainerNumber parent; /* that it is in */
    WeftThreadNumber init;      /* its PID 1; WEFT_NOBODY if the trace does not tell */
    guint32 name;               /* see weft_containers_get_name() */
    guint32 hostname;           /* that one of its threads set, or 0 */
} WeftContainerRecord;

/* A thread keeps its PID namespace for life. */
typedef struct {
    WeftContainerNumber container; /* the innermost */
    gint32 vtid;                   /* in there, or WEFT_UNKNOWN_ID; always that on the host */
    gint32 vpid;                   /* likewise */
} WeftMemberRecord;

/* Borrowed from one host's results. All zeros serves for a host without containers. */
typedef struct {
    const WeftContainerRecord *records; /* by WeftContainerNumber; the first stands for the host */
    WeftContainerNumber end;            /* one more than the last; 0 if there is none */
    const WeftMemberRecord *members;    /* by WeftThreadNumber */
    WeftThreadNumber end_member;
    const WeftThreadRecord *threads;
    const WeftHistory *history;
    const WeftStrings *strings;
} WeftContainers;

/* From the results of the kernel analysis. */
WeftContainers weft_containers_of(const WeftResults *results);

/* Zeros if that has not run on @host. */
WeftContainers weft_containers_find(const WeftExperiment *experiment, guint host);

/* The thread that is @vtid at @time_ns in the PID namespace @inode; with an @inode of 0, in any container, if only
 * one is. WEFT_NOBODY otherwise. It looks at every thread in a container. */
WeftThreadNumber weft_containers_find_thread(const WeftContainers *self, guint32 inode, gint32 vtid, gint64 time_ns);

static inline WeftMemberRecord
weft_containers_get_member(const WeftContainers *self, WeftThreadNumber thread)
{
    return thread < self->end_member ? self->members[thread]
                                     : (WeftMemberRecord){WEFT_NO_CONTAINER, WEFT_UNKNOWN_ID, WEFT_UNKNOWN_ID};
}

/* Whether @inner is @outer or is nested in it. Everything is within WEFT_NO_CONTAINER. */
static inline gboolean
weft_containers_is_within(const WeftContainers *self, WeftContainerNumber inner, WeftContainerNumber outer)
{
    while (inner > outer)
        inner = self->records[inner].parent;
    return inner == outer;
}

/* Unique on its host: "nginx-275", after its host name or else its first process, and the pid that the host knows that
 * by. A nested one is "nginx-275/sh-307". "" for WEFT_NO_CONTAINER. */
static inline const char *
weft_containers_get_name(const WeftContainers *self, WeftContainerNumber container)
{
    return container != WEFT_NO_CONTAINER ? weft_strings_get(self->strings, self->records[container].name) : "";
}

/* The name of the container that @thread is in, or "". */
static inline const char *
weft_containers_name_home(const WeftContainers *self, WeftThreadNumber thread)
{
    return weft_containers_get_name(self, weft_containers_get_member(self, thread).container);
}

/* For the note of a row: "286", or for a thread that has another id in its container "286 → 10". */
char *weft_containers_describe_ids(const WeftContainers *self, WeftThreadNumber thread, gint32 tid);

/* The first id in such a note, by which a row is named and saved. Any other note stays whole. */
char *weft_note_dup_host_id(const char *note);
