/* experiment-symbols.h: what an experiment's outputs name addresses with. This layer only carries it. */
#pragma once

#include "experiment.h"

typedef struct WeftSymbolizer WeftSymbolizer;

/* At most once, and before another thread sees @self. */
void weft_experiment_take_symbolizer(WeftExperiment *self, WeftSymbolizer *symbolizer,
                                     void (*unref)(WeftSymbolizer *symbolizer));

/* NULL if it was given none. */
WeftSymbolizer *weft_experiment_get_symbolizer(const WeftExperiment *self);
