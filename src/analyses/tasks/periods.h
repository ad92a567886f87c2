/* periods.h: whether some times come at regular intervals. */
#pragma once

#include <glib.h>

/* A time within this part of a period from where it is expected is on time. */
#define WEFT_PERIOD_TOLERANCE_DIVISOR 10

/* The median gap between @times, an array of gint64; 0 if they are too few, or if too many gaps are far from it. */
gint64 weft_times_find_period(const GArray *times);
