/* random-filter.h: filters about the values that some events really have, so that they match some and not others. */
#pragma once

#include "plain-filter.h"

/* @events is of WeftListedEvent. */
Plain *random_filter_new(GRand *random, const GArray *events, guint depth);
