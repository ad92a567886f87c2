/* local-numbers.h: numbers as spreadsheets save them, with a decimal comma or with their thousands set apart. */
#pragma once

#include "loose-event.h"

/* What the cells of a table show of its habits. Starts zeroed. */
typedef struct {
    guint n_points;  /* numbers that can only have a decimal point */
    guint n_commas;  /* likewise */
    guint n_grouped; /* those with a comma or a space, whatever it means */
} WeftLocalNumbers;

void weft_local_numbers_observe(WeftLocalNumbers *self, WeftSlice cell);

/* If @cell is such a number, writes it plainly in its own place. Where the table does not show what a comma means,
 * @prefers_comma says that it is the decimal one. */
WeftSlice weft_local_numbers_mend(const WeftLocalNumbers *self, gboolean prefers_comma, WeftSlice cell);
