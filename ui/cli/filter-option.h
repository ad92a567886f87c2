/* filter-option.h: reads --filter, and points at what is wrong with it. */
#pragma once

#include "filters/output-filter.h"
#include "filters/row-filter.h"
#include "invocation.h"

/* Bad usage whose message has several lines, and is already printable. */
#define WEFT_FILTER_OPTION_ERROR (weft_filter_option_error_quark())

GQuark weft_filter_option_error_quark(void);

/* Every --filter together, where @NAME is a kept one; with none, a filter that matches everything. */
WeftFilter *weft_filter_option_read(const WeftInvocation *invocation, WeftRange range, GError **error);

/* Likewise for another @option. */
WeftFilter *weft_filter_option_read_as(const WeftInvocation *invocation, WeftOption option, WeftRange range,
                                       GError **error);

/* Also warns of what is allowed but probably not meant. */
gboolean weft_filter_option_check(const WeftFilter *filter, const WeftFilterSchema *schema, GError **error);

/* Fails if @misfit says that @filter was left out. */
gboolean weft_filter_option_check_fit(const WeftFilter *filter, const WeftMisfit *misfit, GError **error);

/* As weft_output_filter_table(), but a name that the table lacks is a mistake. */
WeftTable *weft_filter_option_build_table(WeftFilter *filter, const WeftOutput *output, WeftExperiment *experiment,
                                          WeftRange range, GError **error);

WeftRowFilter *weft_filter_option_bind(WeftFilter *filter, WeftOption option, const WeftTableColumn *columns,
                                       guint n_columns, GError **error);
