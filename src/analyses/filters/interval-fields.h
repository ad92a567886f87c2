/* interval-fields.h: what a filter may ask of any interval, in whichever view. */
#pragma once

#include "filter-source.h"

// clang-format off
/* The first elements of an array of WeftFilterField. */
#define WEFT_INTERVAL_FIELDS \
    {"start_ns", WEFT_FILTER_TIME}, {"end_ns", WEFT_FILTER_TIME}, \
    {"duration_ns", WEFT_FILTER_SIGNED, .is_duration = TRUE}, \
    {"row", WEFT_FILTER_TEXT}, {"state", WEFT_FILTER_TEXT}, {"name", WEFT_FILTER_TEXT}
// clang-format on
