/* machine-outputs.h: the hierarchy of machines, and the views and tables of their virtual CPUs. */
#pragma once

#include "machines.h"

extern const WeftOutput weft_machines_output;
extern const WeftOutput weft_vcpu_timeline_output;
extern const WeftOutput weft_vcpu_table_output;
extern const WeftOutput weft_vm_exits_output;

/* The key of its row in the timeline. */
static inline guint64
weft_vcpu_get_row_key(const WeftVcpu *self)
{
    return (guint64)self->host << 32 | self->state;
}

/* For an output: tells of guests that could not be placed. */
void weft_machines_add_warnings(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings);
