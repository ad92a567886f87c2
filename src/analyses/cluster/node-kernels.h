/* node-kernels.h: what the kernel traces of a cluster's hosts add to the daemons' own events. */
#pragma once

#include "kernel/thread-index.h"
#include "network/packets.h"
#include "replication.h"

typedef struct {
    const WeftExperiment *experiment;
    WeftStringPool *words;
    GArray *kernels; /* of WeftKernelResults */
    GArray *disks;   /* of WeftDiskResults, one a host */
    WeftThreadIndex *threads;
    WeftPackets *packets;
} WeftNodeKernels;

/* It borrows both. */
WeftNodeKernels *weft_node_kernels_new(const WeftExperiment *experiment, WeftStringPool *words);
void weft_node_kernels_free(WeftNodeKernels *self);

/* Gives the visit of @branch its thread's states, its block requests and its packets. */
void weft_node_kernels_measure(const WeftNodeKernels *self, WeftReplicaBranch *branch);

/* Adds newly allocated sentences on what to record, if the host of one of @nodes lacks it. */
void weft_node_kernels_add_warnings(const WeftNodeKernels *self, const GArray *nodes, GPtrArray *warnings);

/* The results of the host of @witness, with its @thread; NULL if either is not known. */
const WeftKernelResults *weft_node_kernels_find_thread(const WeftNodeKernels *self, const WeftClusterWitness *witness,
                                                       WeftThreadNumber *thread);

/* node-fate.c */

/* Sets the state of @silence, and when and how its @node failed. @patience_ns is the shortest silence that counts. */
void weft_node_kernels_judge(const WeftNodeKernels *self, const WeftNodeRecord *node, gint64 patience_ns,
                             WeftSilence *silence);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftNodeKernels, weft_node_kernels_free)
