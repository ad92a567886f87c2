/* event-search.h: finds events in an experiment's event list. */
#pragma once

#include "experiment.h"

/* The row of the first event called @name in @range. It may take a while: not on the main thread. */
gboolean weft_find_event_named(const WeftExperiment *experiment, const char *name, WeftRange range, guint64 *row);
