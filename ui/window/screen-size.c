#include "screen-size.h"

#include "layout.h"

#define LOW_HEIGHT 800
#define LOW_ROW_HEIGHT 15
#define SMALL_WIDTH 1600
#define SMALL_HEIGHT 960

GdkRectangle
weft_screen_get_size(void)
{
    g_autoptr(GdkMonitor) monitor = g_list_model_get_item(gdk_display_get_monitors(gdk_display_get_default()), 0);
    GdkRectangle screen = {.width = G_MAXINT, .height = G_MAXINT};

    if (monitor != NULL)
        gdk_monitor_get_geometry(monitor, &screen);
    return screen;
}

int
weft_screen_get_row_height(void)
{
    return weft_screen_get_size().height <= LOW_HEIGHT ? LOW_ROW_HEIGHT : WEFT_ROW_HEIGHT;
}

gboolean
weft_screen_is_roomy(void)
{
    GdkRectangle screen = weft_screen_get_size();

    return screen.width > SMALL_WIDTH && screen.height > SMALL_HEIGHT;
}
