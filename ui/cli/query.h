/* query.h: what the commands that read traces have in common: the experiment, the range and the way to print. */
#pragma once

#include "filter-option.h"
#include "printer.h"

typedef struct {
    WeftExperiment *experiment;
    WeftRange range;
    WeftFilter *filter;
    WeftPrintOptions print;
} WeftQuery;

/* Loads the traces that the remaining operands name, with @analyses (NULL-terminated, or NULL), and prints the
 * warnings. What is wrong with the options is found before the wait. Fails if an analysis has nothing to read. */
WeftQuery *weft_query_new(const WeftInvocation *invocation, const WeftAnalysis *const *analyses, GError **error);

/* Likewise, but an analysis that has nothing to read is passed over. */
WeftQuery *weft_query_new_lenient(const WeftInvocation *invocation, const WeftAnalysis *const *analyses,
                                  GError **error);

/* With the analyses that @outputs (NULL-terminated) read. Fails if one of them is not on offer. */
WeftQuery *weft_query_new_for_outputs(const WeftInvocation *invocation, const WeftOutput *const *outputs,
                                      GError **error);
void weft_query_free(WeftQuery *self);

/* Just the loading. */
WeftExperiment *weft_query_load(const WeftInvocation *invocation, const WeftAnalysis *const *analyses, GError **error);

/* Every --set, checked: from key to value. */
GHashTable *weft_query_read_settings(const WeftInvocation *invocation, GError **error);

void weft_query_warn(const WeftInvocation *invocation, const char *message);

WeftTimeStyle weft_query_get_time_style(const WeftQuery *self);

/* It may sort @table. */
gboolean weft_query_print_table(const WeftQuery *self, WeftTable *table, GError **error);

/* The table, or else the view, called @typed (NULL if it was left out). */
const WeftOutput *weft_query_choose_output(const WeftCatalog *catalog, const char *typed, gboolean wants_table,
                                           GError **error);

/* @output as --set asks for it, which lasts as long as the catalog. NULL stays NULL. */
const WeftOutput *weft_query_apply_settings(const WeftInvocation *invocation, const WeftOutput *output, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftQuery, weft_query_free)
