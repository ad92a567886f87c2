/* namespaces.h: a host's PID namespaces, as the events so far have told of them. */
#pragma once

#include "containers.h"
#include "kernel/kernel-model.h"

/* The kernel's MAX_PID_NS_LEVEL. */
#define WEFT_MAX_NAMESPACE_LEVEL 32

/* Until they are written, containers are numbered as they were met, and have neither level nor name. */
typedef struct {
    WeftKernelModel *model;
    GArray *containers; /* of WeftContainerRecord; the first stands for the host */
    GArray *members;    /* of WeftMemberRecord, by thread; zeros for those of which nothing was told */
    GHashTable *by_inode;
    GHashTable *asked_hostnames; /* by the number of a thread that is in sethostname() */

    /* The statedump goes through a thread's namespaces from the inside out. */
    WeftThreadNumber dumped_thread;
    WeftContainerNumber dumped_container;
} WeftNamespaces;

/* What an event says of one thread. Each is 0 where it does not. */
typedef struct {
    guint32 inode;
    gint32 vtid;
    gint32 vpid;
} WeftInnerIds;

WeftNamespaces *weft_namespaces_new(WeftKernelModel *model);
void weft_namespaces_free(WeftNamespaces *self);

/* @thread is in a container. What was told first stands, unless that lacked the inode. */
void weft_namespaces_note_member(WeftNamespaces *self, const WeftThread *thread, WeftInnerIds ids);

/* One of the namespaces, other than the host's, that the statedump lists for @thread. */
void weft_namespaces_note_dump(WeftNamespaces *self, const WeftThread *thread, WeftInnerIds ids);

/* @heir is @caller, under its process's id after an exec. */
void weft_namespaces_note_heir(WeftNamespaces *self, const WeftThread *caller, const WeftThread *heir);

/* @thread asks for a host name, and then learns whether it was granted. */
void weft_namespaces_ask_hostname(WeftNamespaces *self, const WeftThread *thread, const char *name, gsize length);
void weft_namespaces_settle_hostname(WeftNamespaces *self, const WeftThread *thread, gboolean is_granted);

static inline WeftMemberRecord
weft_namespaces_get_member(const WeftNamespaces *self, WeftThreadNumber thread)
{
    return thread < self->members->len ? g_array_index(self->members, WeftMemberRecord, thread) : (WeftMemberRecord){0};
}

/* container-records.c */
void weft_namespaces_write_records(const WeftNamespaces *self, WeftResultsWriter *out);
