#include "toolkit.h"

#include "pacing.h"
#include "press-guard.h"
#include "widgets.h"

#define LEAST_WRAPPED_CHARS 14

/* GTK's own methods, which those below stand in for. */
static GtkLayoutManagerClass plain_box_layout;
static GObjectClass plain_widget;
static GtkWidgetClass plain_label, plain_scrolled_window, plain_text_view;
static GtkPopoverClass plain_popover;

/* GTK moves the focus out of a hidden widget only after the next frame, and holds that widget until then. If another
 * one around the focus is hidden or removed meanwhile, it never lets go of the first, nor so of the trace behind it. */
static void
give_up_focus(GtkWidget *widget)
{
    if (gtk_widget_is_focus(widget))
        gtk_root_set_focus(gtk_widget_get_root(widget), NULL);
}

/* A popover whose parent goes is taken off the screen, but its grab stays and holds it. */
static void
close_popover(GtkWidget *widget)
{
    if (GTK_IS_POPOVER(widget))
        gtk_widget_hide(widget);
}

/* A gesture holds the widget that was pressed until the button comes up, of which a hidden one never hears. */
static void
end_gestures(GtkWidget *widget)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);

    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);

        if (GTK_IS_GESTURE(controller))
            gtk_event_controller_reset(controller);
    }
}

/* Each scrolled window leaves a handler on the settings, which would crash once overlay scrolling is switched. */
static void
leave_settings(GtkWidget *widget)
{
    if (GTK_IS_SCROLLED_WINDOW(widget))
        g_signal_handlers_disconnect_by_data(gtk_widget_get_settings(widget), widget);
}

/* The chooser of emoji takes seconds to build, and its Ctrl+. is the key of the next bookmark. */
static void
refuse_emoji(GtkWidget *widget)
{
    GtkInputHints hints;

    if (GTK_IS_TEXT(widget) || GTK_IS_TEXT_VIEW(widget)) {
        g_object_get(widget, "input-hints", &hints, NULL);
        g_object_set(widget, "input-hints", hints | GTK_INPUT_HINT_NO_EMOJI, NULL);
    }
}

/* A drag that starts on it is handed to its entry twice over, and GTK then never lets go of the label. */
static void
ignore_placeholder(GtkWidget *widget)
{
    if (GTK_IS_LABEL(widget) && GTK_IS_TEXT(gtk_widget_get_parent(widget)))
        gtk_widget_set_can_target(widget, FALSE);
}

/* With no compositor, the band from which its arrow is cut is black. */
static void
drop_arrow(GtkWidget *widget)
{
    if (GTK_IS_POPOVER(widget) && !gdk_display_is_composited(gtk_widget_get_display(widget)))
        gtk_popover_set_has_arrow(GTK_POPOVER(widget), FALSE);
}

/* No width here depends on a height, yet GTK searches for the least that fits one, and wraps every text anew at each
 * step. The search fails for a column that is as short as can be, since a row heeds baselines only at a given width. */
static int
drop_height(GtkOrientation orientation, int for_size)
{
    return orientation == GTK_ORIENTATION_HORIZONTAL ? -1 : for_size;
}

static void
measure_box(GtkLayoutManager *layout, GtkWidget *box, GtkOrientation orientation, int for_size, int *minimum,
            int *natural, int *minimum_baseline, int *natural_baseline)
{
    plain_box_layout.measure(layout, box, orientation, drop_height(orientation, for_size), minimum, natural,
                             minimum_baseline, natural_baseline);
}

static void
measure_label(GtkWidget *label, GtkOrientation orientation, int for_size, int *minimum, int *natural,
              int *minimum_baseline, int *natural_baseline)
{
    plain_label.measure(label, orientation, drop_height(orientation, for_size), minimum, natural, minimum_baseline,
                        natural_baseline);
}

/* It costs nothing unless @widget has asked for it. */
static void
place_again(GtkWidget *widget)
{
    GtkAllocation place;

    gtk_widget_get_allocation(widget, &place);
    gtk_widget_measure(widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_size_allocate(widget, &place, -1);
}

/* The popovers of a text view can ask for it to be placed after the frame has done so. It would then not be painted. */
static void
paint_scrolled_window(GtkWidget *window, GtkSnapshot *snapshot)
{
    GtkWidget *child = gtk_scrolled_window_get_child(GTK_SCROLLED_WINDOW(window));

    if (GTK_IS_TEXT_VIEW(child) && gtk_widget_get_mapped(child))
        place_again(child);
    plain_scrolled_window.snapshot(window, snapshot);
}

/* It may lay out lines while it is painted. That moves the sliders of its scrollbars after they have been placed. */
static void
paint_text_view(GtkWidget *view, GtkSnapshot *snapshot)
{
    plain_text_view.snapshot(view, snapshot);
    for (GtkWidget *bar = gtk_widget_get_next_sibling(view); bar != NULL; bar = gtk_widget_get_next_sibling(bar)) {
        if (GTK_IS_SCROLLBAR(bar) && gtk_widget_get_mapped(bar))
            place_again(bar);
    }
}

/* Otherwise it lays out its lines while it is painted, and asks for a new size when that can no longer be given. */
static void
restyle_text_view(GtkWidget *view, GtkCssStyleChange *change)
{
    plain_text_view.css_changed(view, change);
    gtk_widget_queue_resize(view);
}

/* It takes for granted that something has the focus. */
static void
activate_popover(GtkPopover *popover)
{
    if (gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(popover))) != NULL)
        plain_popover.activate_default(popover);
}

/* This is the way of the tooltips in templates. */
static void
set_widget_property(GObject *widget, guint id, const GValue *value, GParamSpec *property)
{
    if (g_str_equal(property->name, "tooltip-text"))
        weft_widget_set_tooltip(GTK_WIDGET(widget), g_value_get_string(value));
    else
        plain_widget.set_property(widget, id, value, property);
}

/* GTK makes these widgets for itself too, so a subclass would not do. The classes are kept for good. */
static void
replace_methods(void)
{
    GObjectClass *widget = g_type_class_ref(GTK_TYPE_WIDGET);
    GtkLayoutManagerClass *box_layout = g_type_class_ref(GTK_TYPE_BOX_LAYOUT);
    GtkWidgetClass *label = g_type_class_ref(GTK_TYPE_LABEL), *text_view = g_type_class_ref(GTK_TYPE_TEXT_VIEW);
    GtkWidgetClass *scrolled_window = g_type_class_ref(GTK_TYPE_SCROLLED_WINDOW);
    GtkPopoverClass *popover = g_type_class_ref(GTK_TYPE_POPOVER);

    plain_widget = *widget;
    plain_box_layout = *box_layout;
    plain_label = *label;
    plain_scrolled_window = *scrolled_window;
    plain_text_view = *text_view;
    plain_popover = *popover;
    widget->set_property = set_widget_property;
    box_layout->measure = measure_box;
    label->measure = measure_label;
    scrolled_window->snapshot = paint_scrolled_window;
    text_view->css_changed = restyle_text_view;
    text_view->snapshot = paint_text_view;
    popover->activate_default = activate_popover;
}

void
weft_toolkit_mend(void)
{
    if (plain_label.measure != NULL)
        return;
    replace_methods();
    weft_pacing_start();
    weft_press_guard_start();
    weft_widgets_watch("unmap", give_up_focus);
    weft_widgets_watch("unmap", close_popover);
    weft_widgets_watch("unmap", end_gestures);
    weft_widgets_watch("unrealize", leave_settings);
    weft_widgets_watch("realize", drop_arrow);
    weft_widgets_watch("map", refuse_emoji);
    weft_widgets_watch("map", ignore_placeholder);
}

void
weft_widget_set_tooltip(GtkWidget *widget, const char *text)
{
    gboolean is_new = gtk_widget_get_visible(widget) && gtk_widget_get_root(widget) == NULL;

    if (g_strcmp0(gtk_widget_get_tooltip_text(widget), text) == 0)
        return;

    /* It asks where the pointer is for any widget that is not hidden, even one that is in no window. */
    if (is_new)
        gtk_widget_hide(widget);
    gtk_widget_set_tooltip_text(widget, text);
    if (is_new)
        gtk_widget_show(widget);
}

/* With no least width, GTK measures a label by wrapping it after every letter, in time by the square of its length. */
GtkWidget *
weft_label_wrap(GtkWidget *label)
{
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars", LEAST_WRAPPED_CHARS,
                 "attributes", attributes, NULL);
    return label;
}
