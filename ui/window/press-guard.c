#include "press-guard.h"

#include "held-keys.h"
#include "widgets.h"

#define ANY_BUTTON (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK | GDK_BUTTON3_MASK)
#define GUARD_KEY "weft-press-guard"

static gboolean
ignore_key(GtkEventController *keys, G_GNUC_UNUSED guint value, guint code, GdkModifierType modifiers)
{
    return (modifiers & ANY_BUTTON) != 0 && !weft_held_keys_use(code, modifiers) &&
           !gdk_key_event_is_modifier(gtk_event_controller_get_current_event(keys));
}

/* The text with a menu of GTK's own at that place, or NULL. */
static GtkWidget *
find_text(GtkEventController *click, double x, double y)
{
    GtkWidget *widget = gtk_widget_pick(gtk_event_controller_get_widget(click), x, y, GTK_PICK_DEFAULT);

    if (GTK_IS_LABEL(widget))
        return gtk_label_get_selectable(GTK_LABEL(widget)) || gtk_label_get_current_uri(GTK_LABEL(widget)) != NULL
                   ? widget
                   : NULL;
    return GTK_IS_TEXT(widget) || GTK_IS_TEXT_VIEW(widget) ? widget : NULL;
}

static void
on_pressed(GtkEventController *click, G_GNUC_UNUSED int n_presses, double x, double y)
{
    gtk_gesture_set_state(GTK_GESTURE(click),
                          find_text(click, x, y) != NULL ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
}

static void
on_released(GtkEventController *click, G_GNUC_UNUSED int n_presses, double x, double y)
{
    GtkWidget *text = find_text(click, x, y);

    if (text == NULL || !gtk_widget_translate_coordinates(gtk_event_controller_get_widget(click), text, x, y, &x, &y))
        return;
    if (GTK_IS_TEXT(text))
        gtk_text_grab_focus_without_selecting(GTK_TEXT(text));
    else if (GTK_IS_TEXT_VIEW(text))
        gtk_widget_grab_focus(text);
    gtk_widget_activate_action(text, "menu.popup", NULL);
    for (GtkWidget *child = gtk_widget_get_first_child(text); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        if (GTK_IS_POPOVER_MENU(child))
            gtk_popover_set_pointing_to(GTK_POPOVER(child), &(GdkRectangle){(int)x, (int)y, 1, 1});
    }
}

static void
guard_window(GtkWidget *window)
{
    if (!GTK_IS_WINDOW(window) || g_object_get_data(G_OBJECT(window), GUARD_KEY) != NULL)
        return;

    GtkEventController *keys = gtk_event_controller_key_new(), *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());

    g_object_set_data(G_OBJECT(window), GUARD_KEY, keys);
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    gtk_event_controller_set_propagation_phase(click, GTK_PHASE_CAPTURE);
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), GDK_BUTTON_SECONDARY);
    g_signal_connect(keys, "key-pressed", G_CALLBACK(ignore_key), NULL);
    g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), NULL);
    g_signal_connect(click, "released", G_CALLBACK(on_released), NULL);
    gtk_widget_add_controller(window, keys);
    gtk_widget_add_controller(window, click);
}

static GtkWidget *
pick(GdkEvent *event)
{
    GtkNative *native = gtk_native_get_for_surface(gdk_event_get_surface(event));
    double x, y, left, top;

    if (native == NULL || !gdk_event_get_position(event, &x, &y))
        return NULL;
    gtk_native_get_surface_transform(native, &left, &top);
    return gtk_widget_pick(GTK_WIDGET(native), x - left, y - top, GTK_PICK_DEFAULT);
}

/* When the grab of a press breaks, GTK ends that press for whatever is under the pointer. That is wrong if the pointer
 * has moved on, or the press has ended already, has lost its widget, or only closed a popover. */
static gboolean
is_misleading(GdkEvent *event)
{
    static GtkWidget *pressed; /* weak */
    GdkEventType type = gdk_event_get_event_type(event);
    gboolean is_break = type == GDK_GRAB_BROKEN && gdk_grab_broken_event_get_implicit(event);
    gboolean is_pressed = pressed != NULL && gtk_widget_get_mapped(pressed) &&
                          (gtk_widget_get_state_flags(pressed) & GTK_STATE_FLAG_ACTIVE) != 0;

    if (type == GDK_BUTTON_PRESS)
        g_set_weak_pointer(&pressed, pick(event));
    else if (is_break || (type == GDK_MOTION_NOTIFY && is_pressed && pick(event) != pressed))
        g_clear_weak_pointer(&pressed);
    return is_break && !is_pressed;
}

/* A hook cannot stop an event, but it can block the window's handler until the next one. */
static gboolean
on_event(GSignalInvocationHint *hint, G_GNUC_UNUSED guint n_values, const GValue *values, G_GNUC_UNUSED gpointer data)
{
    static GdkSurface *deaf; /* weak */
    GSignalMatchType match = G_SIGNAL_MATCH_ID | G_SIGNAL_MATCH_DATA;

    if (deaf != NULL)
        g_signal_handlers_unblock_matched(deaf, match, hint->signal_id, 0, NULL, NULL,
                                          gtk_native_get_for_surface(deaf));
    g_set_weak_pointer(&deaf, is_misleading(g_value_peek_pointer(&values[1])) ? g_value_get_object(values) : NULL);
    if (deaf != NULL)
        g_signal_handlers_block_matched(deaf, match, hint->signal_id, 0, NULL, NULL, gtk_native_get_for_surface(deaf));
    return TRUE;
}

void
weft_press_guard_start(void)
{
    g_autoptr(GTypeClass) surface = g_type_class_ref(GDK_TYPE_SURFACE);

    weft_widgets_watch("map", guard_window);
    g_signal_add_emission_hook(g_signal_lookup("event", GDK_TYPE_SURFACE), 0, on_event, NULL, NULL);
}
