#include "time-input.h"

#define DRAG_THRESHOLD 4
#define GRIP 4
#define MIN_NAME_WIDTH 80
#define ZOOM_PER_NOTCH 1.4
#define PAN_PER_NOTCH 0.1
#define ROWS_PER_NOTCH 3
#define TOUCHPAD_NOTCH 40.0
#define AXIS_NOTCHES 0.3

typedef enum {
    DRAG_NOTHING,
    DRAG_SELECT,
    DRAG_PAN,
    DRAG_ZOOM,
    DRAG_NAMES,
} DragKind;

typedef struct {
    GtkWidget *area;
    GtkWidget *owner;
    const WeftTimeInputClass *class;
    WeftViewpoint *viewpoint;

    WeftClick press;
    DragKind drag;
    gboolean has_moved;
    gint64 anchor_ns; /* the end that stays, or in a pan the time that the pointer holds */
    double last_y;
    double last_pinch;
    gboolean is_swiping;
    double swiped_across, swiped_down; /* how far, until the swipe has an axis */
} TimeInput;

static WeftStrip
get_strip(const TimeInput *self)
{
    return weft_viewpoint_get_strip(self->viewpoint, gtk_widget_get_width(self->area),
                                    gtk_widget_get_height(self->area));
}

static double
get_fraction(const TimeInput *self, double x)
{
    WeftStrip strip = get_strip(self);
    WeftBox plot = weft_strip_get_plot(&strip);

    return (x - plot.x) / plot.width;
}

static gboolean
is_on_name_edge(const TimeInput *self, double x)
{
    int edge = get_strip(self).name_width;

    return x >= edge - GRIP && x < edge;
}

/* If @x is on an end of the selected range, gives the other end. */
static gboolean
is_on_selection_edge(const TimeInput *self, double x, gint64 *other_ns)
{
    WeftStrip strip = get_strip(self);
    WeftRange selection = strip.model->selection;
    double to_start = fabs(x - weft_strip_get_x(&strip, selection.start_ns));
    double to_end = fabs(x - weft_strip_get_x(&strip, selection.end_ns));

    if (!weft_view_model_has_range(strip.model) || x < strip.name_width || MIN(to_start, to_end) > GRIP)
        return FALSE;
    *other_ns = to_start < to_end ? selection.end_ns : selection.start_ns;
    return TRUE;
}

static void
on_motion(TimeInput *self, double x)
{
    WeftViewState *state = weft_viewpoint_edit(self->viewpoint);
    gint64 other_ns;

    state->pointer = get_fraction(self, x);
    state->has_pointer = state->pointer >= 0 && state->pointer <= 1;
    weft_viewpoint_commit(self->viewpoint);
    if (self->drag == DRAG_NOTHING)
        gtk_widget_set_cursor_from_name(
            self->area, is_on_name_edge(self, x) || is_on_selection_edge(self, x, &other_ns) ? "col-resize" : NULL);
}

static void
on_leave(TimeInput *self)
{
    weft_viewpoint_edit(self->viewpoint)->has_pointer = FALSE;
    weft_viewpoint_commit(self->viewpoint);
}

static void
on_press(TimeInput *self, int n_presses)
{
    self->press.n_presses = n_presses;
}

static void
on_drag_begin(TimeInput *self, double x, double y, GtkGestureSingle *gesture)
{
    guint button = gtk_gesture_single_get_current_button(gesture);
    WeftStrip strip = get_strip(self);

    self->press = (WeftClick){x, y, self->press.n_presses,
                              gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture))};
    self->anchor_ns = weft_strip_get_time(&strip, x);
    self->has_moved = FALSE;
    self->last_y = y;
    if (is_on_name_edge(self, x))
        self->drag = DRAG_NAMES;
    else if (x < strip.name_width)
        self->drag = DRAG_NOTHING;
    else if (button == GDK_BUTTON_MIDDLE || (self->press.modifiers & GDK_CONTROL_MASK) != 0)
        self->drag = DRAG_PAN;
    else
        self->drag = button == GDK_BUTTON_SECONDARY ? DRAG_ZOOM : DRAG_SELECT;
    if (self->drag == DRAG_SELECT)
        is_on_selection_edge(self, x, &self->anchor_ns);
    gtk_widget_grab_focus(self->owner);
}

static void
on_drag_update(TimeInput *self, double dx, double dy)
{
    self->has_moved |= fabs(dx) >= DRAG_THRESHOLD || (self->drag == DRAG_PAN && fabs(dy) >= DRAG_THRESHOLD);
    if (!self->has_moved)
        return;

    WeftStrip strip = get_strip(self);
    double x = self->press.x + dx, y = self->press.y + dy;
    gint64 time_ns = weft_strip_get_time(&strip, x);
    WeftViewState *state = weft_viewpoint_edit(self->viewpoint);
    WeftViewModel *model = &state->model;
    double held = weft_time_to_x(model->visible, 1, self->anchor_ns);

    if (self->drag == DRAG_SELECT)
        weft_view_model_select(model, self->anchor_ns, time_ns);
    else if (self->drag == DRAG_ZOOM)
        state->zoom_band = (WeftRange){MIN(self->anchor_ns, time_ns), MAX(self->anchor_ns, time_ns)};
    else if (self->drag == DRAG_NAMES)
        state->name_width = MAX(MIN((int)x + GRIP / 2, strip.box.width / 2), MIN_NAME_WIDTH);
    else if (self->drag == DRAG_PAN && time_ns != self->anchor_ns)
        weft_view_model_pan(model, held - get_fraction(self, x));
    weft_viewpoint_commit(self->viewpoint);
    if (self->drag == DRAG_PAN) {
        gtk_widget_set_cursor_from_name(self->area, "grabbing");
        if (self->class->scroll_rows != NULL)
            self->class->scroll_rows(self->owner, self->last_y - y);
    }
    self->last_y = y;
}

static void
click(TimeInput *self, const WeftClick *press)
{
    WeftStrip strip = get_strip(self);
    gint64 time_ns = weft_strip_get_time(&strip, press->x);
    gboolean is_on_time = press->x >= strip.name_width;
    gboolean extends = is_on_time && (press->modifiers & GDK_SHIFT_MASK) != 0;

    if ((!extends && self->class->click != NULL && self->class->click(self->owner, press)) || !is_on_time)
        return;

    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;

    if (extends) {
        weft_view_model_extend(model, time_ns);
    } else {
        weft_view_model_select(model, time_ns, time_ns);
        model->subject.kind = WEFT_SUBJECT_NONE;
    }
    weft_viewpoint_commit(self->viewpoint);
}

static void
pop_up_menu(TimeInput *self, double x, double y)
{
    WeftCommandFlags kind = self->class->menu != 0 ? self->class->menu : WEFT_MENU_TIME;
    GMenu *menu = weft_commands_get_menu(
        x < get_strip(self).name_width && self->class->scroll_rows != NULL ? WEFT_MENU_NAME : kind);

    weft_widget_pop_up_menu(self->owner, menu, x, y);
}

/* The menu is about what was clicked, unless that would lose a selected range. */
static void
open_menu(TimeInput *self)
{
    if (self->class->menu != WEFT_MENU_RULER && (self->press.x < get_strip(self).name_width ||
                                                 !weft_view_model_has_range(weft_viewpoint_get_model(self->viewpoint))))
        click(self, &(WeftClick){self->press.x, self->press.y, 1, .is_for_menu = TRUE});
    pop_up_menu(self, self->press.x, self->press.y);
}

static gboolean
on_menu_key(G_GNUC_UNUSED GtkWidget *widget, G_GNUC_UNUSED GVariant *arguments, gpointer data)
{
    WeftStrip strip = get_strip(data);
    gboolean has_cursor =
        strip.model->has_selection && weft_range_contains(strip.model->visible, strip.model->selection.start_ns);

    pop_up_menu(data, has_cursor ? weft_strip_get_x(&strip, strip.model->selection.start_ns) : strip.name_width / 2, 0);
    return TRUE;
}

static void
on_drag_end(TimeInput *self, double dx, double dy, GtkGestureSingle *gesture)
{
    guint button = gtk_gesture_single_get_current_button(gesture);
    GdkEvent *event = gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(gesture));
    gboolean is_shown = gtk_widget_get_mapped(self->area);

    if (is_shown)
        on_drag_update(self, dx, dy);

    WeftViewState *state = weft_viewpoint_edit(self->viewpoint);

    if (is_shown && !weft_range_is_empty(state->zoom_band))
        weft_view_model_show(&state->model, state->zoom_band);
    state->zoom_band = (WeftRange){0};
    weft_viewpoint_commit(self->viewpoint);
    if (is_shown && self->drag == DRAG_SELECT && self->has_moved && self->class->range_dragged != NULL)
        self->class->range_dragged(self->owner);
    self->drag = DRAG_NOTHING;
    gtk_widget_set_cursor(self->area, NULL);

    /* A drag also ends when something else takes the pointer, which is no click. */
    if (self->has_moved || event == NULL ||
        (gdk_event_get_event_type(event) != GDK_BUTTON_RELEASE && gdk_event_get_event_type(event) != GDK_TOUCH_END))
        return;
    if (button == GDK_BUTTON_PRIMARY)
        click(self, &self->press);
    else if (button == GDK_BUTTON_SECONDARY)
        open_menu(self);
}

double
weft_scroll_count_notches(GtkEventControllerScroll *controller, double delta)
{
    return gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL ? delta : delta / TOUCHPAD_NOTCH;
}

static void
on_swipe_begin(TimeInput *self)
{
    self->is_swiping = TRUE;
    self->swiped_across = self->swiped_down = 0;
}

static void
on_swipe_end(TimeInput *self)
{
    self->is_swiping = FALSE;
}

/* Fingers wander, and a swipe that began as a pan must not zoom or scroll the rows on its way. */
static gboolean
goes_across(TimeInput *self, double across, double down)
{
    if (!self->is_swiping)
        return fabs(across) > fabs(down);
    if (MAX(self->swiped_across, self->swiped_down) < AXIS_NOTCHES) {
        self->swiped_across += fabs(across);
        self->swiped_down += fabs(down);
    }
    return self->swiped_across > self->swiped_down;
}

static gboolean
on_scroll(TimeInput *self, double dx, double dy, GtkEventControllerScroll *controller)
{
    GdkModifierType modifiers = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
    double across = weft_scroll_count_notches(controller, dx), down = weft_scroll_count_notches(controller, dy);
    WeftViewState *state = weft_viewpoint_edit(self->viewpoint);

    if ((modifiers & GDK_SHIFT_MASK) != 0) {
        weft_view_model_pan(&state->model, (across + down) * PAN_PER_NOTCH);
    } else if (goes_across(self, across, down)) {
        weft_view_model_pan(&state->model, across * PAN_PER_NOTCH);
    } else if ((modifiers & GDK_CONTROL_MASK) != 0 || self->class->scroll_rows == NULL) {
        weft_view_model_zoom(&state->model, pow(ZOOM_PER_NOTCH, down), state->has_pointer ? state->pointer : 0.5);
    } else {
        self->class->scroll_rows(self->owner, down * ROWS_PER_NOTCH * state->row_height);
        return TRUE;
    }
    weft_viewpoint_commit(self->viewpoint);
    return TRUE;
}

static void
on_pinch_begin(TimeInput *self)
{
    self->last_pinch = 1;
    self->drag = DRAG_NOTHING;
    self->has_moved = TRUE;
}

static void
on_pinch(TimeInput *self, double scale, GtkGesture *gesture)
{
    double x, y;
    gboolean has_middle = gtk_gesture_is_recognized(gesture) && gtk_gesture_get_bounding_box_center(gesture, &x, &y);
    double anchor = has_middle ? get_fraction(self, x) : 0.5;

    if (scale <= 0)
        return;
    weft_view_model_zoom(&weft_viewpoint_edit(self->viewpoint)->model, self->last_pinch / scale, CLAMP(anchor, 0, 1));
    weft_viewpoint_commit(self->viewpoint);
    self->last_pinch = scale;
}

static void
time_input_free(gpointer data)
{
    TimeInput *self = data;

    g_object_unref(self->viewpoint);
    g_free(self);
}

void
weft_time_input_attach(GtkWidget *area, GtkWidget *owner, const WeftTimeInputClass *class, WeftViewpoint *viewpoint)
{
    TimeInput *self = g_new(TimeInput, 1);
    GtkEventController *motion = gtk_event_controller_motion_new(), *keys = gtk_shortcut_controller_new();
    GtkEventController *scroll = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    GtkGesture *press = gtk_gesture_click_new(), *drag = gtk_gesture_drag_new(), *pinch = gtk_gesture_zoom_new();

    *self = (TimeInput){area, owner, class, g_object_ref(viewpoint), .last_pinch = 1};
    g_object_set_data_full(G_OBJECT(area), "weft-time-input", self, time_input_free);
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
    g_signal_connect_swapped(scroll, "scroll-begin", G_CALLBACK(on_swipe_begin), self);
    g_signal_connect_swapped(scroll, "scroll-end", G_CALLBACK(on_swipe_end), self);
    g_signal_connect_swapped(press, "pressed", G_CALLBACK(on_press), self);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_pinch_begin), self);
    g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), self);
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Menu|<Shift>F10"),
                                                          gtk_callback_action_new(on_menu_key, self, NULL)));
    gtk_widget_add_controller(owner, keys);
    gtk_widget_add_controller(area, motion);
    gtk_widget_add_controller(owner, scroll);
    gtk_widget_add_controller(area, GTK_EVENT_CONTROLLER(press));
    gtk_widget_add_controller(area, GTK_EVENT_CONTROLLER(drag));
    gtk_widget_add_controller(area, GTK_EVENT_CONTROLLER(pinch));
}
