/* log-fields.h: cells as the fields of an event. */
#pragma once

#include "log-scanner.h"

void weft_loose_event_add_cell(WeftLooseEvent *self, const WeftCell *cell);
