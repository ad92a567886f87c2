/* crew.h: several threads at one job. */
#pragma once

#include <glib.h>

/* Calls @func on the calling thread and on others at once: at most @n_wanted in all, and one a processor. Returns when
 * all have. There may be no other, so each must take work until none is left.
 *
 * @func returns NULL or a GError. Of several errors one is returned: the calling thread's, if it has one. */
GError *weft_crew_run(const char *name, guint n_wanted, GThreadFunc func, gpointer data);

/* Likewise, however few the processors are. */
GError *weft_crew_run_exactly(const char *name, guint count, GThreadFunc func, gpointer data);
