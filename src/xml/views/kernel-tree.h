/* kernel-tree.h: the kernel analysis under the paths and with the values that Trace Compass gives its own. */
#pragma once

#include "state-tree.h"

typedef WeftStateTree *(*WeftTreeMaker)(WeftResults *results, guint host);

/* What makes the tree that Trace Compass knows by @id from the kernel analysis's results, or NULL. */
WeftTreeMaker weft_kernel_tree_find_maker(const char *id);

#define WEFT_KERNEL_TREE_ID "org.eclipse.tracecompass.analysis.os.linux.kernel"

/* In a tree of WEFT_KERNEL_TREE_ID, the thread that had @tid at some time in @range; or 0. */
WeftNodeId weft_kernel_tree_find_thread(WeftStateTree *tree, const char *tid, WeftRange range);

/* NULL unless @node, of any tree, is a kernel thread with a name. Not yet printable. */
char *weft_kernel_tree_dup_thread_name(WeftStateTree *tree, WeftNodeId node);
