/* live-bar.h: how a live session stands, and the buttons that follow, pause and stop it. Hidden if there is none. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_LIVE_BAR (weft_live_bar_get_type())
G_DECLARE_FINAL_TYPE(WeftLiveBar, weft_live_bar, WEFT, LIVE_BAR, GtkBox)

/* Gives @owner, which is to hold the bar, the actions "live.follow", "live.pause" and "live.stop". */
GtkWidget *weft_live_bar_new(WeftViewpoint *viewpoint, GtkWidget *owner);
