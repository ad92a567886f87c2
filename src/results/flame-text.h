/* flame-text.h: a flame graph in rows: as a table, or as the folded stacks that flamegraph.pl reads. */
#pragma once

#include "flame-search.h"

/* A row for each frame but the root, in the graph's order; with @matches, only for those. */
WeftTable *weft_flame_graph_tabulate(const WeftFlameGraph *self, const WeftFlameMatches *matches);

/* Deep stacks fold to a great deal of text, so it comes a line at a time. */
typedef struct WeftFoldedStacks WeftFoldedStacks;

/* With @matches, only stacks that have one. Both must outlive it. */
WeftFoldedStacks *weft_folded_stacks_new(const WeftFlameGraph *graph, const WeftFlameMatches *matches);
void weft_folded_stacks_free(WeftFoldedStacks *self);

/* Appends a line such as "main;parse 1200\n"; of a difference, with the weight before and that after, as
 * difffolded.pl writes them. FALSE if there are no more. */
gboolean weft_folded_stacks_next(WeftFoldedStacks *self, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFoldedStacks, weft_folded_stacks_free)
