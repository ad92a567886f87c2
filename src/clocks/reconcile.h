/* reconcile.h: each host is fitted to one neighbour, but may talk to others too. This makes the clocks suit them all.
 */
#pragma once

#include "clock-plan.h"

/* Nudges the maps of @hosts until no hull of @channels has an inversion. If that cannot be, they stay as they are. */
void weft_clocks_reconcile(WeftHostClock *hosts, guint n_hosts, const GArray *channels);
