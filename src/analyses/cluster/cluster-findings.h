/* cluster-findings.h: what befell a cluster's nodes, in words. */
#pragma once

#include "cluster.h"

/* Not yet printable; see text.h. */
char *weft_cluster_describe_silence(const WeftCluster *cluster, const WeftSilence *silence);
