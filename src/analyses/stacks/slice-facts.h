/* slice-facts.h: what the events of a slice say of it. */
#pragma once

#include "stack-set.h"
#include "timeline.h"

/* Adds the category and the arguments of @frame, if it is a slice. */
void weft_slice_facts_add(GArray *facts, const WeftStackSet *set, const WeftStackPart *part,
                          const WeftStackThreadRecord *thread, WeftInterval frame);
