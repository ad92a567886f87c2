/* symbol-options.h: --symbols and --sysroot. */
#pragma once

#include "invocation.h"
#include "symbol-places.h"

WeftSymbolPlaces *weft_symbol_options_read(const WeftInvocation *invocation, GError **error);

/* Takes @places, where the outputs of @experiment will look. Warns of each binary that leaves a function nameless. */
void weft_symbol_options_apply(WeftSymbolPlaces *places, WeftExperiment *experiment);
