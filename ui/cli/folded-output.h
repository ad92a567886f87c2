/* folded-output.h: `weft table NAME --format folded`, for a table that is also a flame graph. */
#pragma once

#include "invocation.h"

/* By --format, or else by the end of the file's name. */
gboolean weft_folded_output_is_wanted(const WeftInvocation *invocation);

gboolean weft_folded_output_print(WeftInvocation *invocation, const WeftOutput *table, GError **error);

/* Its first and last steps. The first checks the options, and takes --format from them. */
const WeftOutput *weft_folded_output_choose_view(WeftInvocation *invocation, const WeftOutput *table, GError **error);
gboolean weft_folded_output_print_graph(const WeftOutput *view, const WeftFlameGraph *graph, const char *path,
                                        GError **error);
