/* namespace-events.h: what kernel events tell of PID namespaces, in their fields and in their contexts. */
#pragma once

#include "kernel-class.h"
#include "namespaces.h"

typedef struct WeftNamespaceEvent WeftNamespaceEvent;

/* The events of one class in one chunk. A column that they lack reads 0. */
struct WeftNamespaceEvent {
    gboolean is_telling; /* the rest is only set if so */
    const WeftStrings *strings;

    /* Of the thread that recorded it. */
    gboolean has_context;
    gboolean has_recorder;
    WeftColumn recorder, own_inode, own_vtid, own_vpid;

    /* Of the thread that it is about. */
    void (*read_fields)(const WeftNamespaceEvent *self, guint row, const WeftThread *recorder, WeftNamespaces *out);
    WeftColumn tid, other_tid, inode, other_inode, vtid, vpid, text;
    WeftColumn number; /* a level, clone flags, a length or a result; or where each row's vtids end */
};

void weft_namespace_event_bind(WeftNamespaceEvent *self, const WeftEventClass *class, const WeftKernelClass *meaning,
                               const WeftChunk *chunk, const WeftGroup *group);

/* For one that is telling, once the kernel's model has taken it in. */
void weft_namespace_event_tell(const WeftNamespaceEvent *self, guint row, const WeftCpu *cpu, WeftNamespaces *out);
