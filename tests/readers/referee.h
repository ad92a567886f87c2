/* referee.h: compares a store with what libbabeltrace2 decodes, using none of the second reader's conversions. */
#pragma once

#include "source.h"
#include "store.h"

/* Fails unless both have the same events at each time, with the same names, CPUs, field names and values. */
void weft_assert_agrees_with_babeltrace(const WeftSource *source, const WeftStore *store);
