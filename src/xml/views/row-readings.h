/* row-readings.h: what a view's row displays, read as numbers. */
#pragma once

#include "number-track.h"
#include "view-rows.h"

typedef struct {
    WeftNumberSource base;
    const WeftViewRow *row;
} WeftRowReadings;

/* A string is parsed. NAN for what is no number. */
double weft_state_tree_to_number(const WeftStateTree *tree, WeftDatum datum);

/* @row displays a node that has values. */
WeftRowReadings weft_row_readings_of(const WeftViewRow *row);

static inline gboolean
weft_view_row_has_values(const WeftViewRow *self)
{
    return self->display != 0 && weft_state_tree_get(self->tree, self->display)->read != NULL;
}
