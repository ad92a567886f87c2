/* recents.h: what was opened lately, in $XDG_STATE_HOME/weft/recent. Both touch the disk: not on the main thread. */
#pragma once

#include <glib.h>

/* Of GStrv, the paths of one experiment each, latest first. Those that are gone are left out. */
GPtrArray *weft_recents_dup_all(void);
void weft_recents_add(const char *const *paths);
