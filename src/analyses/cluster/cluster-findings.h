/* cluster-findings.h: what befell a cluster's nodes, in words. */
#pragma once

#include "node-figures.h"

/* Not yet printable; see text.h. */
char *weft_cluster_describe_silence(const WeftCluster *cluster, const WeftSilence *silence);

/* Likewise, of a node that is slow. */
char *weft_cluster_describe_flaw(const WeftCluster *cluster, guint32 node, const WeftNodeFigures *figures);
