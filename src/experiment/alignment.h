/* alignment.h: brings traces onto one clock where their files tell how, and finds those for which nothing does. */
#pragma once

#include "experiment.h"
#include "intake.h"

/* What to add to the times of each of @inputs (of WeftInput), going by the stores that have come in so far. */
gint64 *weft_inputs_dup_clock_shifts(const GPtrArray *inputs);

/* What to add to the times of @input, which has a store, to line it up with @inputs. */
gint64 weft_input_find_shift(const WeftInput *input, const GPtrArray *inputs);

/* A trace that shares neither a clock nor any time with the first. */
typedef struct {
    guint trace;
    gint64 shift_ns; /* for the user to give it, so that it and those on its clock start with the others */
} WeftStray;

/* Of WeftStray. Empty while traces are loading. */
GArray *weft_experiment_dup_strays(const WeftExperiment *self);

/* A sentence about the strays that the user has not moved, or NULL. */
char *weft_experiment_dup_stray_warning(const WeftExperiment *self);
