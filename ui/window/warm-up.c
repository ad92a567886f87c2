#include "warm-up.h"

#include "easel.h"
#include "fonts.h"
#include "turns.h"

#define ICON_SIZE 16
#define SMALL_ICON_SIZE 12

static gboolean
shape_letters(GtkWidget *window)
{
    for (WeftFont font = 0; font < WEFT_N_FONTS; font++) {
        for (int letter = ' '; letter <= 'z'; letter++)
            weft_fonts_measure(weft_widget_get_fonts(window), font, (char[]){(char)letter, '\0'});
    }
    return G_SOURCE_REMOVE;
}

/* By painting it: GTK 4.8's own preloading, on a thread, races with its cache of icons. */
static void
load_icon(GtkWidget *window, const char *name, int size)
{
    GtkIconTheme *theme = gtk_icon_theme_get_for_display(gtk_widget_get_display(window));
    g_autoptr(GtkIconPaintable) icon = gtk_icon_theme_lookup_icon(
        theme, name, NULL, size, gtk_widget_get_scale_factor(window), gtk_widget_get_direction(window), 0);
    g_autoptr(GtkSnapshot) snapshot = gtk_snapshot_new();

    gdk_paintable_snapshot(GDK_PAINTABLE(icon), snapshot, size, size);
}

static gboolean
load_icons(GtkWidget *window)
{
    static const char *const names[] = {"zoom-in-symbolic",  "zoom-out-symbolic",        "zoom-fit-best-symbolic",
                                        "go-home-symbolic",  "system-search-symbolic",   "view-more-symbolic",
                                        "pan-down-symbolic", "view-fullscreen-symbolic", "window-close-symbolic",
                                        "pan-end-symbolic",  "document-edit-symbolic"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        load_icon(window, names[i], ICON_SIZE);
        load_icon(window, names[i], SMALL_ICON_SIZE);
    }
    return G_SOURCE_REMOVE;
}

void
weft_warm_up(GtkWidget *window)
{
    weft_take_turn(G_PRIORITY_LOW, G_CALLBACK(load_icons), G_OBJECT(window));
    weft_take_turn(G_PRIORITY_LOW, G_CALLBACK(shape_letters), G_OBJECT(window));
}
