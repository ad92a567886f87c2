/* stepper.h: the actions that go to the next or previous event or match. Either may have to wait for a search; steps
 * that are asked for meanwhile are taken afterwards. */
#pragma once

#include "viewpoint.h"

#define WEFT_TYPE_STEPPER (weft_stepper_get_type())
G_DECLARE_FINAL_TYPE(WeftStepper, weft_stepper, WEFT, STEPPER, GObject)

/* It lasts as long as @actions. */
void weft_stepper_add_actions(GActionMap *actions, WeftViewpoint *viewpoint);
