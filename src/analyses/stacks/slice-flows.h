/* slice-flows.h: joins the steps of flows into links; see stack-schema.h. */
#pragma once

#include "slice-events.h"
#include "stack-pass.h"

typedef struct WeftSliceFlows WeftSliceFlows;

WeftSliceFlows *weft_slice_flows_new(WeftStackPass *pass);
void weft_slice_flows_free(WeftSliceFlows *self);

/* For an event of a flow, or a slice that carries some. It happens on @thread. */
void weft_slice_flows_follow(WeftSliceFlows *self, const WeftSliceEvent *event, const WeftStackThread *thread);
