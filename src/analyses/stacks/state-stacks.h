/* state-stacks.h: finds the call stacks among the states of an XML analysis. */
#pragma once

#include "contribution.h"

/* What is contributed to the call-stack analysis. Tiers count from 0. */
typedef struct {
    WeftContribution base;
    const char *title;
    const char *const *tiers;    /* the path of each from the one above; NULL-terminated */
    const char *cpu_path;        /* from the last tier to the CPU that its thread is on; or NULL */
    int thread_tier;             /* without that, the one that has the tid; or -1 */
    gboolean thread_is_in_value; /* rather than in its name */
} WeftStateStackRecipe;

/* An attribute that is not there is the root. */
typedef struct {
    const WeftStateStackRecipe *recipe;
    const WeftHistory *history;
    const WeftStrings *strings;
    char *name;            /* of its tiers together */
    WeftAttribute process; /* of the first tier */
    WeftAttribute thread;
    WeftAttribute cpu;
    GArray *levels; /* of WeftAttribute, outermost first */
} WeftStateStack;

/* Of WeftStateStack, which borrow from @results. */
GArray *weft_state_stacks_find(const WeftStateStackRecipe *recipe, const WeftResults *results);

/* These give the value at @time_ns or the name as a number, else -1. */
gint64 weft_state_stack_get_tid(const WeftStateStack *self, gint64 time_ns);
gint64 weft_state_stack_get_pid(const WeftStateStack *self, gint64 time_ns);
gint64 weft_state_stack_get_cpu(const WeftStateStack *self, gint64 time_ns);
