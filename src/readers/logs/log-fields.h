/* log-fields.h: cells as the fields of an event. */
#pragma once

#include "typed-values.h"

void weft_loose_event_add_cell(WeftLooseEvent *self, const WeftLogCell *cell, const WeftTypedColumns *typed);

/* The object @fields, as Weft itself exports an event's. */
void weft_loose_event_add_exported(WeftLooseEvent *event, const WeftJson *fields);
