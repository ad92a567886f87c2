/* event-selection.h: finds the events that --filter asks for, showing its progress. */
#pragma once

#include "event-subset.h"
#include "query.h"

WeftEventSubset *weft_query_select_events(const WeftQuery *query, GError **error);
