/* naming.h: the symbolizer of an experiment, and what it lacks. Its functions read files: not on the main thread. */
#pragma once

#include "experiment.h"
#include "symbolizer.h"

#define WEFT_FIRST_KERNEL_ADDRESS G_GUINT64_CONSTANT(0xff00000000000000)

/* One that looks in @places, and then beside the traces. */
WeftSymbolizer *weft_naming_new_symbolizer_take(WeftSymbolPlaces *places, const WeftExperiment *experiment);

/* As weft_experiment_take_symbolizer(), with a new reference. */
void weft_naming_set_symbolizer(WeftExperiment *experiment, WeftSymbolizer *symbolizer);

/* For an experiment that was given none, a new one that looks beside its traces. */
WeftSymbolizer *weft_naming_dup_symbolizer(const WeftExperiment *experiment);

/* Looks up every address that the results of @experiment show, so that its symbolizer knows of all its problems. */
void weft_naming_look_up_all(const WeftExperiment *experiment);

/* As weft_symbolizer_dup_problems(), without the tracer's own libraries, which nobody wants to go looking for. */
GPtrArray *weft_naming_dup_problems(WeftSymbolizer *symbolizer);
