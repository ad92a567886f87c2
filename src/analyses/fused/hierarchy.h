/* hierarchy.h: the machines, vCPUs, containers and processes of the fused view, each with the filter that picks it. */
#pragma once

#include "tenants.h"

typedef struct {
    guint depth;
    char *label; /* not yet printable */
    char *test;
    gint64 total_ns;
    gboolean is_machine;
    gboolean is_container;
    gboolean is_minor; /* a process that is not among the busiest of its siblings */
} WeftBranch;

/* Of WeftBranch: each is directly followed by its descendants. */
GArray *weft_hierarchy_new(const WeftTenants *tenants);
