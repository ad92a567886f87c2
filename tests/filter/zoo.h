/* zoo.h: seeded traces with every kind of field, nested, at every width, and with many events at the same instant. */
#pragma once

#include "experiment.h"

WeftExperiment *zoo_new(guint32 seed, guint n_traces, guint n_events_each);
