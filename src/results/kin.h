/* kin.h: finds the children of a tree's nodes, when each node only knows its parent. */
#pragma once

#include "history.h"

/* Node 0 is the root, so 0 also ends a list. Siblings come in the order that they were added. */
typedef struct {
    guint32 first_child;
    guint32 next_sibling;
} WeftKin;

/* One for each attribute of @history. */
WeftKin *weft_history_dup_kin(const WeftHistory *history);
