/* tabs.h: a tab for each page of a stack. GTK's own switcher makes every tab anew whenever a page comes or goes,
 * and waits for the X server twice for each. */
#pragma once

#include <gtk/gtk.h>

#define WEFT_TYPE_TABS (weft_tabs_get_type())
G_DECLARE_FINAL_TYPE(WeftTabs, weft_tabs, WEFT, TABS, GtkBox)

/* @stack may have pages already. */
void weft_tabs_follow(WeftTabs *self, GtkStack *stack);

/* The tabs of later pages go before the one that is last now. */
void weft_tabs_keep_last(WeftTabs *self);

GtkStackPage *weft_tab_get_page(GtkWidget *tab);
