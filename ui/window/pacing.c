#include "pacing.h"

#include "turns.h"
#include "widgets.h"

#include <adwaita.h>
#include <malloc.h>

#define OWED_KEY "weft-owes-preparation"
#define BEFORE_FRAME GDK_PRIORITY_EVENTS /* after a motion, a frame comes straight after the events */
#define MAX_FRAME_BYTES (32 << 20)

/* GTK brings styles up to date only on that signal of the clock. What its other handlers show waits for the frame. */
static gboolean
style_and_measure(GtkWidget *window)
{
    if (gtk_widget_get_mapped(window)) {
        g_signal_emit_by_name(gtk_widget_get_frame_clock(window), "update");
        gtk_widget_get_preferred_size(window, NULL, NULL);
    }
    g_object_set_data(G_OBJECT(window), OWED_KEY, NULL);
    return G_SOURCE_REMOVE;
}

/* Styling and shaping what is new is half of the frame that first shows it. GTK keeps both, so they can go first. */
static void
prepare_next_frame(GtkWidget *window)
{
    if (g_object_get_data(G_OBJECT(window), OWED_KEY) != NULL)
        return;
    g_object_set_data(G_OBJECT(window), OWED_KEY, window);
    weft_take_turn(BEFORE_FRAME, G_CALLBACK(style_and_measure), G_OBJECT(window));
}

/* In software every step of an animation is a whole frame, and a text that grows leaves its letters in Cairo's cache at
 * each size. Desktops turn animations off for that renderer too. */
static void
spare_software_renderer(GtkWidget *window)
{
    if (GSK_IS_CAIRO_RENDERER(gtk_native_get_renderer(GTK_NATIVE(window))))
        g_object_set(gtk_widget_get_settings(window), "gtk-enable-animations", FALSE, NULL);
}

static void
on_map(GtkWidget *widget)
{
    if (GTK_IS_APPLICATION_WINDOW(widget))
        spare_software_renderer(widget);
    prepare_next_frame(GTK_WIDGET(gtk_widget_get_root(widget)));
}

static void
on_restyled(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();

    for (const GList *window = windows; window != NULL; window = window->next)
        prepare_next_frame(window->data);
}

/* The software renderer allocates an image of the window for each frame. In fresh pages that can take as long as
 * painting it. */
static void
keep_freed_frames(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, MAX_FRAME_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * MAX_FRAME_BYTES);
#endif
}

void
weft_pacing_start(void)
{
    keep_freed_frames();
    weft_widgets_watch("map", on_map);
    g_signal_connect(adw_style_manager_get_default(), "notify::dark", on_restyled, NULL);
}
