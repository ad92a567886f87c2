#include "flame-view.h"

#include "access/narrator.h"
#include "easel.h"
#include "fact-list.h"
#include "fonts.h"
#include "job.h"
#include "time-input.h"

#include <glib/gi18n.h>

#define TOP_MARGIN 2
#define SIDE_MARGIN 4
#define ROWS_PER_NOTCH 2
#define MIN_REVEALED_WIDTH 6

struct _WeftFlameView {
    GtkWidget parent;
    WeftEasel *easel;
    GtkWidget *scrollbar;
    GtkAdjustment *levels;

    WeftFlameGraph *graph; /* the last, which is kept under a message for the sake of its paths */
    WeftFlameMatches *matches;
    char *message;
    guint32 zoom, current, pointed;
};

G_DEFINE_FINAL_TYPE(WeftFlameView, weft_flame_view, GTK_TYPE_WIDGET)

static guint moved_signal, chosen_signal, menu_signal;

WeftFlameGraph *
weft_flame_view_get_graph(WeftFlameView *self)
{
    return self->message == NULL ? self->graph : NULL;
}

WeftFlameLayout
weft_flame_view_get_layout(WeftFlameView *self)
{
    int width = gtk_widget_get_width(GTK_WIDGET(self)), height = gtk_widget_get_height(GTK_WIDGET(self));

    return (WeftFlameLayout){
        self->graph,
        self->matches,
        {SIDE_MARGIN, TOP_MARGIN, MAX(width - SIDE_MARGIN - WEFT_GUTTER_WIDTH, 1), MAX(height - TOP_MARGIN, 1)},
        WEFT_ROW_HEIGHT,
        (guint32)gtk_adjustment_get_value(self->levels),
        self->zoom,
    };
}

guint32
weft_flame_view_get_current(WeftFlameView *self)
{
    return self->current;
}

int
weft_flame_view_get_lacking_height(WeftFlameView *self)
{
    WeftFlameLayout layout = weft_flame_view_get_layout(self);

    return MAX((int)gtk_adjustment_get_upper(self->levels) * layout.row_height - layout.box.height, 0);
}

static void
paint(WeftFlameView *self, WeftCanvas *canvas)
{
    WeftFlameLayout layout = weft_flame_view_get_layout(self);

    if (self->message != NULL)
        weft_canvas_draw_text(canvas, layout.box, (WeftTextStyle){WEFT_FONT_NORMAL, canvas->palette->dim_text, 0.5},
                              self->message);
    else
        weft_paint_flames(canvas, &layout);
}

static void
refresh(WeftFlameView *self)
{
    WeftFlameLayout layout = weft_flame_view_get_layout(self);
    guint32 page = (guint32)MAX(layout.box.height / layout.row_height, 1);
    guint32 n_levels = self->message == NULL ? weft_flame_layout_count_levels(&layout) : 0;

    gtk_adjustment_configure(self->levels, layout.first_level, 0, MAX(n_levels, page), 1, page, page);
    self->pointed = WEFT_NO_FRAME;
    weft_easel_invalidate(self->easel);
}

/* Zooms no more than it takes to see @frame. */
static void
go_to(WeftFlameView *self, guint32 frame)
{
    const WeftFlameFrame *frames = self->graph->frames;
    WeftFlameLayout layout = weft_flame_view_get_layout(self);

    while (!weft_flame_graph_is_under(self->graph, frame, layout.zoom) &&
           !weft_flame_graph_is_under(self->graph, layout.zoom, frame))
        layout.zoom = frames[layout.zoom].parent;
    if (weft_flame_layout_get_box(&layout, frame).width < MIN_REVEALED_WIDTH) {
        layout.zoom = frames[frame].parent;
        if (weft_flame_layout_get_box(&layout, frame).width < MIN_REVEALED_WIDTH)
            layout.zoom = frame;
    }
    self->zoom = layout.zoom;
    self->current = frame;
    refresh(self);
    gtk_adjustment_clamp_page(self->levels, frames[frame].depth, frames[frame].depth + 1);
    g_signal_emit(self, moved_signal, 0);
    g_signal_emit(self, chosen_signal, 0);
}

static guint32
find_frame(WeftFlameView *self, double x, double y)
{
    WeftFlameLayout layout = weft_flame_view_get_layout(self);

    return self->message == NULL ? weft_flame_layout_hit(&layout, x, y) : WEFT_NO_FRAME;
}

static void
on_motion(WeftFlameView *self, double x, double y)
{
    guint32 frame = find_frame(self, x, y);

    if (frame == self->pointed)
        return;
    self->pointed = frame;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->easel), frame != WEFT_NO_FRAME ? "pointer" : NULL);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_leave(WeftFlameView *self)
{
    on_motion(self, -1, -1);
}

static void
on_pressed(WeftFlameView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
    guint button = gtk_gesture_single_get_current_button(gesture);
    guint32 frame = find_frame(self, x, y);

    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (button == GDK_BUTTON_PRIMARY && n_presses == 2)
        gtk_widget_activate_action(GTK_WIDGET(self), "flames.go", "i", WEFT_CALL_LONGEST);
    if (frame == WEFT_NO_FRAME || (button == GDK_BUTTON_PRIMARY && n_presses > 1))
        return;
    if (button == GDK_BUTTON_PRIMARY)
        self->zoom = frame;
    go_to(self, frame);
}

static void
on_released(WeftFlameView *self, G_GNUC_UNUSED int n_presses, double x, double y, GtkGestureSingle *gesture)
{
    if (gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_SECONDARY)
        g_signal_emit(self, menu_signal, 0, (int)x, (int)y);
}

static gboolean
on_scroll(WeftFlameView *self, G_GNUC_UNUSED double dx, double dy, GtkEventControllerScroll *controller)
{
    gtk_adjustment_set_value(self->levels, gtk_adjustment_get_value(self->levels) +
                                               weft_scroll_count_notches(controller, dy) * ROWS_PER_NOTCH);
    on_leave(self);
    return TRUE;
}

static gboolean
on_query_tooltip(WeftFlameView *self, int x, int y, gboolean is_by_keyboard, GtkTooltip *tooltip)
{
    guint32 frame = is_by_keyboard && self->message == NULL ? self->current : find_frame(self, x, y);
    WeftFlameLayout layout = weft_flame_view_get_layout(self);

    if (frame == WEFT_NO_FRAME)
        return FALSE;

    WeftBox box = weft_flame_layout_get_box(&layout, frame);

    if (!is_by_keyboard)
        box = weft_box_intersect(box, (WeftBox){x - 40, box.y, 80, box.height});
    weft_tooltip_take_description(tooltip, GTK_WIDGET(self), (GdkRectangle){box.x, box.y, box.width, box.height},
                                  weft_describe_flame_frame(self->graph, frame));
    return TRUE;
}

/* The nearest frame of the same level that the zoom shows, or else @frame. */
static guint32
find_neighbour(WeftFlameView *self, guint32 frame, int direction)
{
    const WeftFlameFrame *frames = self->graph->frames;
    guint32 top = frame > self->zoom ? self->zoom : frames[frame].parent;

    for (guint32 i = frame + (guint32)direction; i > top && i < frames[top].end; i += (guint32)direction) {
        if (frames[i].depth == frames[frame].depth)
            return i;
    }
    return frame;
}

static guint32
find_callee(WeftFlameView *self, guint32 frame)
{
    const WeftFlameFrame *frames = self->graph->frames;
    guint32 child = self->zoom;

    if (frame >= self->zoom)
        return frame + 1 < frames[frame].end ? frame + 1 : frame;
    while (frames[child].parent != frame)
        child = frames[child].parent;
    return child;
}

static void
on_step(GtkWidget *widget, const char *name, GVariant *parameter)
{
    WeftFlameView *self = WEFT_FLAME_VIEW(widget);
    int direction = g_variant_get_int32(parameter);
    int n_steps = g_str_equal(name, "flame-view.page") ? (int)gtk_adjustment_get_page_size(self->levels) : 1;
    guint32 frame = self->current;

    if (self->message != NULL)
        return;
    if (g_str_equal(name, "flame-view.across")) {
        go_to(self, find_neighbour(self, frame, direction));
        return;
    }
    for (int i = 0; i < n_steps; i++)
        frame = direction < 0 ? self->graph->frames[frame].parent : find_callee(self, frame);
    go_to(self, frame);
}

/* In to the current frame (1), out by a level (-1), or out altogether (0). */
static void
on_zoom(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    WeftFlameView *self = WEFT_FLAME_VIEW(widget);
    int direction = g_variant_get_int32(parameter);

    if (self->message != NULL)
        return;
    self->zoom = direction > 0   ? self->current
                 : direction < 0 ? self->graph->frames[self->zoom].parent
                                 : WEFT_FLAME_ROOT;
    go_to(self, direction < 0 && self->current < self->zoom ? self->current : self->zoom);
}

void
weft_flame_view_go_to_match(WeftFlameView *self, int direction)
{
    if (self->message != NULL || self->matches == NULL)
        return;

    guint32 count = self->graph->n_frames, frame = self->current;

    for (guint32 i = 0; i < count; i++) {
        frame = (frame + count + (guint32)direction) % count;
        if (weft_flame_matches_has(self->matches, frame)) {
            go_to(self, frame);
            return;
        }
    }
}

static void
on_match(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    weft_flame_view_go_to_match(WEFT_FLAME_VIEW(widget), g_variant_get_int32(parameter));
}

static void
on_menu(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftFlameView *self = WEFT_FLAME_VIEW(widget);

    if (self->message != NULL)
        return;
    go_to(self, self->current);

    WeftFlameLayout layout = weft_flame_view_get_layout(self);
    WeftBox box = weft_flame_layout_get_box(&layout, self->current);

    g_signal_emit(self, menu_signal, 0, box.x + box.width / 2, box.y + box.height / 2);
}

static void
narrate(GtkWidget *widget, WeftNarrator *narrator)
{
    WeftFlameView *self = WEFT_FLAME_VIEW(widget);
    g_autoptr(WeftDescription) description =
        self->message == NULL ? weft_describe_flame_frame(self->graph, self->current) : NULL;

    weft_narrator_say(narrator, _("Flame Graph"), self->message, description);
}

static void
outline(WeftFlameView *self, GtkSnapshot *snapshot, guint32 frame, float thickness)
{
    WeftFlameLayout layout = weft_flame_view_get_layout(self);
    WeftBox box = weft_flame_layout_get_box(&layout, frame);
    GdkRGBA colour = weft_colour_to_rgba(weft_theme_get_palette()->text, 1);
    GskRoundedRect ring;

    if (box.width == 0 || box.y < layout.box.y)
        return;
    gsk_rounded_rect_init_from_rect(
        &ring, &GRAPHENE_RECT_INIT((float)box.x - 1, (float)box.y - 1, (float)box.width + 1, (float)box.height + 1), 1);
    gtk_snapshot_append_border(snapshot, &ring, (float[]){thickness, thickness, thickness, thickness},
                               (GdkRGBA[]){colour, colour, colour, colour});
}

static void
weft_flame_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    WeftFlameView *self = WEFT_FLAME_VIEW(widget);

    gtk_widget_snapshot_child(widget, GTK_WIDGET(self->easel), snapshot);
    if (self->message != NULL)
        return;
    if (self->current != WEFT_FLAME_ROOT || gtk_widget_has_visible_focus(widget))
        outline(self, snapshot, self->current, 2);
    if (self->pointed != WEFT_NO_FRAME)
        outline(self, snapshot, self->pointed, 1);
    if (gtk_adjustment_get_upper(self->levels) > gtk_adjustment_get_page_size(self->levels))
        gtk_widget_snapshot_child(widget, self->scrollbar, snapshot);
}

static void
let_go_of_graph(WeftFlameView *self)
{
    weft_free_in_background(g_steal_pointer(&self->graph), (GDestroyNotify)weft_flame_graph_unref);
    g_clear_pointer(&self->matches, g_free);
    g_clear_pointer(&self->message, g_free);
}

static void
weft_flame_view_dispose(GObject *object)
{
    weft_widget_unparent_children(GTK_WIDGET(object));
    let_go_of_graph(WEFT_FLAME_VIEW(object));
    G_OBJECT_CLASS(weft_flame_view_parent_class)->dispose(object);
}

static void
weft_flame_view_class_init(WeftFlameViewClass *class)
{
    static const struct {
        const char *trigger, *action;
        int argument;
    } keys[] = {
        {"Up", "flame-view.down", -1},
        {"Down", "flame-view.down", 1},
        {"Page_Up", "flame-view.page", -1},
        {"Page_Down", "flame-view.page", 1},
        {"Left", "flame-view.across", -1},
        {"Right", "flame-view.across", 1},
        {"space", "flame-view.zoom", 1},
        {"BackSpace", "flame-view.zoom", -1},
        {"Home", "flame-view.zoom", 0},
        {"n", "flame-view.match", 1},
        {"<Shift>n", "flame-view.match", -1},
        {"Menu|<Shift>F10", "flame-view.menu", 0},
        {"Return|KP_Enter", "flames.go", WEFT_CALL_LONGEST},
        {"<Shift>Return", "flames.go", WEFT_CALL_SHORTEST},
        {"period", "flames.go", WEFT_CALL_NEXT},
        {"comma", "flames.go", WEFT_CALL_PREVIOUS},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_flame_view_dispose;
    widget_class->snapshot = weft_flame_view_snapshot;
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_install_action(widget_class, "flame-view.down", "i", on_step);
    gtk_widget_class_install_action(widget_class, "flame-view.page", "i", on_step);
    gtk_widget_class_install_action(widget_class, "flame-view.across", "i", on_step);
    gtk_widget_class_install_action(widget_class, "flame-view.zoom", "i", on_zoom);
    gtk_widget_class_install_action(widget_class, "flame-view.match", "i", on_match);
    gtk_widget_class_install_action(widget_class, "flame-view.menu", "i", on_menu);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autoptr(GtkShortcut) shortcut =
            gtk_shortcut_new_with_arguments(gtk_shortcut_trigger_parse_string(keys[i].trigger),
                                            gtk_named_action_new(keys[i].action), "i", keys[i].argument);

        gtk_widget_class_add_shortcut(widget_class, shortcut);
    }
    moved_signal = g_signal_new("moved", WEFT_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    chosen_signal =
        g_signal_new("chosen", WEFT_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    menu_signal = g_signal_new("menu", WEFT_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                               G_TYPE_INT, G_TYPE_INT);
}

static void
weft_flame_view_init(WeftFlameView *self)
{
    GtkGesture *click = gtk_gesture_click_new();
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkEventController *scroll = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);

    self->message = g_strdup("");
    self->pointed = WEFT_NO_FRAME;
    self->easel = weft_easel_new(G_CALLBACK(paint), self);
    self->scrollbar =
        g_object_new(GTK_TYPE_SCROLLBAR, "orientation", GTK_ORIENTATION_VERTICAL, "halign", GTK_ALIGN_END, NULL);
    self->levels = gtk_scrollbar_get_adjustment(GTK_SCROLLBAR(self->scrollbar));
    gtk_widget_add_css_class(self->scrollbar, "gutter");
    gtk_widget_set_parent(GTK_WIDGET(self->easel), GTK_WIDGET(self));
    gtk_widget_set_parent(self->scrollbar, GTK_WIDGET(self));
    weft_narrator_attach(GTK_WIDGET(self), narrate);
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), 0);
    gtk_widget_add_controller(GTK_WIDGET(self->easel), GTK_EVENT_CONTROLLER(click));
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_add_controller(GTK_WIDGET(self), scroll);
    g_signal_connect_object(self->levels, "value-changed", G_CALLBACK(weft_easel_invalidate), self->easel,
                            G_CONNECT_SWAPPED);
    g_signal_connect_swapped(self->easel, "resized", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
    g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
    g_signal_connect(self, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
}

WeftFlameView *
weft_flame_view_new(void)
{
    return g_object_new(WEFT_TYPE_FLAME_VIEW, "focusable", TRUE, "has-tooltip", TRUE, "vexpand", TRUE, "overflow",
                        GTK_OVERFLOW_HIDDEN, NULL);
}

void
weft_flame_view_take(WeftFlameView *self, WeftFlameGraph *graph, WeftFlameMatches *matches)
{
    if (self->graph != NULL && self->graph != graph) {
        gboolean is_alike = self->graph->is_bottom_up == graph->is_bottom_up;

        self->zoom = is_alike ? weft_flame_graph_find_like(graph, self->graph, self->zoom) : WEFT_FLAME_ROOT;
        self->current = is_alike ? weft_flame_graph_find_like(graph, self->graph, self->current) : WEFT_FLAME_ROOT;
    }
    let_go_of_graph(self);
    self->graph = graph;
    self->matches = matches;
    refresh(self);
    g_signal_emit(self, moved_signal, 0);
}

void
weft_flame_view_set_message(WeftFlameView *self, const char *text)
{
    g_free(self->message);
    self->message = g_strdup(text);
    refresh(self);
    g_signal_emit(self, moved_signal, 0);
}
