/* frame-facts.h: what there is to say of one frame. It costs little however much the frame holds. */
#pragma once

#include "stack-set.h"

/* @frame is an interval of @thread's @level, which counts from 0. */
void weft_frame_facts_add(GArray *facts, const WeftStackSet *set, const WeftStackPart *part,
                          const WeftStackThreadRecord *thread, guint level, WeftInterval frame);
