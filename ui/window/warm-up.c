#include "warm-up.h"

#include "easel.h"
#include "fonts.h"

#define ICON_SIZE 16
#define SMALL_ICON_SIZE 12

static gboolean
shape_letters(GtkWidget *window)
{
    for (WeftFont font = 0; font < WEFT_N_FONTS; font++) {
        for (char letter = ' '; letter <= 'z'; letter++)
            weft_fonts_measure(weft_widget_get_fonts(window), font, (char[]){letter, '\0'});
    }
    return G_SOURCE_REMOVE;
}

static gboolean
load_icons(GtkWidget *window)
{
    static const char *const names[] = {"zoom-in-symbolic",  "zoom-out-symbolic",        "zoom-fit-best-symbolic",
                                        "go-home-symbolic",  "system-search-symbolic",   "view-more-symbolic",
                                        "pan-down-symbolic", "view-fullscreen-symbolic", "window-close-symbolic",
                                        "pan-end-symbolic",  "document-edit-symbolic"};
    GtkIconTheme *theme = gtk_icon_theme_get_for_display(gtk_widget_get_display(window));

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        for (int size = SMALL_ICON_SIZE; size <= ICON_SIZE; size += ICON_SIZE - SMALL_ICON_SIZE)
            g_object_unref(gtk_icon_theme_lookup_icon(theme, names[i], NULL, size, gtk_widget_get_scale_factor(window),
                                                      gtk_widget_get_direction(window), GTK_ICON_LOOKUP_PRELOAD));
    }
    return G_SOURCE_REMOVE;
}

static void
run_when_idle(GtkWidget *window, gboolean (*step)(GtkWidget *window), int priority)
{
    g_autoptr(GSource) source = g_idle_source_new();

    g_source_set_priority(source, priority);
    g_source_set_closure(source, g_cclosure_new_object(G_CALLBACK(step), G_OBJECT(window)));
    g_source_attach(source, NULL);
}

void
weft_warm_up(GtkWidget *window)
{
    run_when_idle(window, load_icons, G_PRIORITY_DEFAULT_IDLE);
    run_when_idle(window, shape_letters, G_PRIORITY_LOW);
}
