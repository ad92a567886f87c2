#include "grid.h"

#include "access/narration.h"
#include "easel.h"
#include "fonts.h"
#include "navigation/cell-menu.h"
#include "time-input.h"

#define ROWS_PER_NOTCH 3
#define PIXELS_PER_NOTCH 60

struct _WeftGrid {
    GtkWidget parent;
    WeftEasel *easel;
    GtkWidget *scrollbars[2]; /* by orientation */
    WeftGridFrame frame;
    guint64 n_rows;
    char *placeholder;
    gboolean owes_reveal;
    double pointer_y; /* negative while it is elsewhere */
    int content_width;
    guint width_source;
};

G_DEFINE_FINAL_TYPE(WeftGrid, weft_grid, GTK_TYPE_WIDGET)

static guint fetch_signal, chosen_signal, activated_signal, hovered_signal, sort_signal, propose_signal;

static GtkAdjustment *
get_adjustment(WeftGrid *self, GtkOrientation orientation)
{
    return gtk_scrollbar_get_adjustment(GTK_SCROLLBAR(self->scrollbars[orientation]));
}

static guint
count_rows_in(int height)
{
    return (guint)MAX((height - WEFT_GRID_HEADER_HEIGHT) / WEFT_GRID_ROW_HEIGHT, 1);
}

/* Not one that the scrollbar would cover, which comes and goes with the widths of the cells. */
static guint
count_whole_rows(WeftGrid *self)
{
    return count_rows_in(gtk_widget_get_height(GTK_WIDGET(self)) - WEFT_GUTTER_WIDTH);
}

static guint64
get_first_row(WeftGrid *self)
{
    return (guint64)gtk_adjustment_get_value(get_adjustment(self, GTK_ORIENTATION_VERTICAL));
}

static void
configure(GtkAdjustment *adjustment, double length, double page)
{
    gtk_adjustment_configure(adjustment, gtk_adjustment_get_value(adjustment), 0, MAX(length, page), 1, page, page);
}

static void
update_width(gpointer data)
{
    WeftGrid *self = data;

    self->width_source = 0;
    configure(get_adjustment(self, GTK_ORIENTATION_HORIZONTAL), self->content_width,
              gtk_widget_get_width(GTK_WIDGET(self)));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
paint(WeftGrid *self, WeftCanvas *canvas)
{
    WeftGridFrame *frame = &self->frame;
    GtkAdjustment *across = get_adjustment(self, GTK_ORIENTATION_HORIZONTAL);

    frame->first_row = MIN(get_first_row(self), self->n_rows);
    frame->scroll_x = (int)gtk_adjustment_get_value(across);
    g_ptr_array_set_size(frame->cells, 0);
    g_array_set_size(frame->faded, 0);
    if (self->n_rows == 0) {
        weft_canvas_draw_text(canvas, (WeftBox){WEFT_MARGIN, 0, canvas->width - 2 * WEFT_MARGIN, canvas->height},
                              (WeftTextStyle){WEFT_FONT_NORMAL, canvas->palette->dim_text, 0.5}, self->placeholder);
        return;
    }
    g_signal_emit(self, fetch_signal, 0, frame->first_row,
                  (guint)MIN(count_rows_in(canvas->height) + 1, self->n_rows - frame->first_row), frame->cells);
    self->content_width = weft_grid_frame_fit(frame, canvas->fonts, canvas->width);
    weft_paint_table(canvas, frame);

    /* The scrollbar may not move while widgets are being drawn. */
    if (self->width_source == 0 && (MAX(self->content_width, canvas->width) != gtk_adjustment_get_upper(across) ||
                                    canvas->width != gtk_adjustment_get_page_size(across)))
        self->width_source = g_idle_add_once(update_width, self);
}

static void
weft_grid_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    WeftGrid *self = WEFT_GRID(widget);

    gtk_widget_snapshot_child(widget, GTK_WIDGET(self->easel), snapshot);
    for (guint i = 0; i < G_N_ELEMENTS(self->scrollbars); i++) {
        if (gtk_adjustment_get_upper(get_adjustment(self, i)) > gtk_adjustment_get_page_size(get_adjustment(self, i)))
            gtk_widget_snapshot_child(widget, self->scrollbars[i], snapshot);
    }
}

static void
narrate(GtkWidget *widget, WeftNarrator *narrator)
{
    WeftGrid *self = WEFT_GRID(widget);

    weft_narrate_grid(narrator, &self->frame, self->n_rows, self->placeholder);
}

/* A near row is nudged in. A far one is shown with some of what came before it. */
static void
reveal_current(WeftGrid *self)
{
    GtkAdjustment *down = get_adjustment(self, GTK_ORIENTATION_VERTICAL);
    guint64 row = self->frame.current_row, first = get_first_row(self);
    guint page = count_whole_rows(self);

    self->owes_reveal = gtk_widget_get_height(GTK_WIDGET(self)) == 0;
    if (row == WEFT_GRID_NO_ROW || self->owes_reveal || (row >= first && row < first + page))
        return;
    if (row + 1 == first || row == first + page)
        gtk_adjustment_clamp_page(down, (double)row, (double)row + 1);
    else
        gtk_adjustment_set_value(down, (double)(row - MIN(row, page / 3)));
}

static void
update_height(WeftGrid *self)
{
    configure(get_adjustment(self, GTK_ORIENTATION_VERTICAL), (double)self->n_rows, count_whole_rows(self));
    if (self->owes_reveal)
        reveal_current(self);
}

static guint64
find_row(WeftGrid *self, double y)
{
    return get_first_row(self) + (guint)MAX(y - WEFT_GRID_HEADER_HEIGHT, 0) / WEFT_GRID_ROW_HEIGHT;
}

static void
tell_of_pointer(WeftGrid *self)
{
    guint64 row = find_row(self, self->pointer_y);

    g_signal_emit(self, hovered_signal, 0,
                  self->pointer_y >= WEFT_GRID_HEADER_HEIGHT && row < self->n_rows ? row : WEFT_GRID_NO_ROW);
}

static void
on_motion(WeftGrid *self, G_GNUC_UNUSED double x, double y)
{
    self->pointer_y = y;
    tell_of_pointer(self);
}

static void
on_leave(WeftGrid *self)
{
    if (self->pointer_y >= 0)
        on_motion(self, 0, -1);
}

static void
choose(WeftGrid *self, guint64 row)
{
    on_leave(self);
    weft_grid_set_current(self, row);
    g_signal_emit(self, chosen_signal, 0, row);
}

/* With -1 for @column it proposes filters for the whole row. */
static void
pop_up_menu(WeftGrid *self, guint64 row, int column, double x, double y)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(g_free);

    for (int i = 0; i < (int)self->frame.n_columns && row < self->n_rows; i++) {
        if (column < 0 || column == i)
            g_signal_emit(self, propose_signal, 0, row, i, tests);
    }

    g_autoptr(GMenu) menu = weft_cell_menu_new(&self->frame, tests);

    weft_widget_pop_up_menu(GTK_WIDGET(self), menu, x, y);
}

static void
on_menu_key(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftGrid *self = WEFT_GRID(widget);
    guint64 row = self->frame.current_row, above = row - get_first_row(self);

    pop_up_menu(self, row, -1, WEFT_MARGIN,
                WEFT_GRID_HEADER_HEIGHT +
                    (above < count_whole_rows(self) ? (double)(above + 1) * WEFT_GRID_ROW_HEIGHT : 0));
}

static void
on_sort(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *column)
{
    if ((guint)g_variant_get_int32(column) < WEFT_GRID(widget)->frame.n_columns)
        g_signal_emit(widget, sort_signal, 0, g_variant_get_int32(column));
}

/* Not at the press: GTK 4.8 loses count of what is pressed if a menu opens while a button is down. */
static void
on_menu_click(WeftGrid *self, G_GNUC_UNUSED int n_presses, double x, double y)
{
    guint64 row =
        y >= WEFT_GRID_HEADER_HEIGHT && find_row(self, y) < self->n_rows ? find_row(self, y) : WEFT_GRID_NO_ROW;

    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (row != WEFT_GRID_NO_ROW)
        weft_grid_set_current(self, row);
    pop_up_menu(self, row, weft_grid_frame_find_column(&self->frame, x), x, y);
}

static void
on_press(WeftGrid *self, int n_presses, double x, double y)
{
    int column = weft_grid_frame_find_column(&self->frame, x);
    guint64 row = find_row(self, y);

    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (y < WEFT_GRID_HEADER_HEIGHT && column >= 0)
        g_signal_emit(self, sort_signal, 0, column);
    if (y < WEFT_GRID_HEADER_HEIGHT || row >= self->n_rows)
        return;
    if (n_presses == 2 && self->frame.current_row != WEFT_GRID_NO_ROW)
        g_signal_emit(self, activated_signal, 0, self->frame.current_row);
    else
        choose(self, row);
}

static gboolean
on_scroll(WeftGrid *self, double dx, double dy, GtkEventControllerScroll *controller)
{
    GtkAdjustment *across = get_adjustment(self, GTK_ORIENTATION_HORIZONTAL);
    GtkAdjustment *down = get_adjustment(self, GTK_ORIENTATION_VERTICAL);

    if ((gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller)) & GDK_SHIFT_MASK) != 0) {
        dx += dy;
        dy = 0;
    }
    gtk_adjustment_set_value(across, gtk_adjustment_get_value(across) +
                                         weft_scroll_count_notches(controller, dx) * PIXELS_PER_NOTCH);
    gtk_adjustment_set_value(down, gtk_adjustment_get_value(down) +
                                       weft_scroll_count_notches(controller, dy) * ROWS_PER_NOTCH);
    tell_of_pointer(self);
    return TRUE;
}

static void
on_move(GtkWidget *widget, const char *name, GVariant *parameter)
{
    WeftGrid *self = WEFT_GRID(widget);
    gint64 stride = g_str_equal(name, "grid.step")   ? 1
                    : g_str_equal(name, "grid.page") ? count_whole_rows(self)
                                                     : (gint64)self->n_rows;
    gint64 direction = g_variant_get_int32(parameter);
    gint64 from = self->frame.current_row != WEFT_GRID_NO_ROW ? (gint64)self->frame.current_row
                                                              : (gint64)get_first_row(self) - direction;

    if (self->n_rows > 0)
        choose(self, (guint64)CLAMP(from + direction * stride, 0, (gint64)self->n_rows - 1));
}

static void
on_slide(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    GtkAdjustment *across = get_adjustment(WEFT_GRID(widget), GTK_ORIENTATION_HORIZONTAL);

    gtk_adjustment_set_value(across, gtk_adjustment_get_value(across) +
                                         g_variant_get_int32(parameter) * gtk_adjustment_get_page_size(across) / 2);
}

static void
on_activate(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftGrid *self = WEFT_GRID(widget);

    if (self->frame.current_row < self->n_rows)
        g_signal_emit(self, activated_signal, 0, self->frame.current_row);
}

static void
on_copy(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftGrid *self = WEFT_GRID(widget);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_null_terminated(1, g_free, TRUE);

    if (self->frame.current_row >= self->n_rows)
        return;
    g_signal_emit(self, fetch_signal, 0, self->frame.current_row, 1u, cells);

    g_autofree char *line = g_strjoinv("\t", (char **)cells->pdata);

    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), line);
}

static void
weft_grid_dispose(GObject *object)
{
    WeftGrid *self = WEFT_GRID(object);

    weft_widget_unparent_children(GTK_WIDGET(self));
    g_clear_handle_id(&self->width_source, g_source_remove);
    g_clear_pointer(&self->frame.columns, g_free);
    g_clear_pointer(&self->frame.cells, g_ptr_array_unref);
    g_clear_pointer(&self->frame.faded, g_array_unref);
    g_clear_pointer(&self->placeholder, g_free);
    G_OBJECT_CLASS(weft_grid_parent_class)->dispose(object);
}

static guint
add_signal(const char *name, GType argument)
{
    return g_signal_new(name, WEFT_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, argument);
}

static void
weft_grid_class_init(WeftGridClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_grid_dispose;
    widget_class->snapshot = weft_grid_snapshot;
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_install_action(widget_class, "grid.step", "i", on_move);
    gtk_widget_class_install_action(widget_class, "grid.page", "i", on_move);
    gtk_widget_class_install_action(widget_class, "grid.end", "i", on_move);
    gtk_widget_class_install_action(widget_class, "grid.slide", "i", on_slide);
    gtk_widget_class_install_action(widget_class, "grid.activate", NULL, on_activate);
    gtk_widget_class_install_action(widget_class, "grid.copy", NULL, on_copy);
    gtk_widget_class_install_action(widget_class, "grid.sort", "i", on_sort);
    gtk_widget_class_install_action(widget_class, "grid.menu", NULL, on_menu_key);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Menu, 0, "grid.menu", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "grid.menu", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Up, 0, "grid.step", "i", -1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Down, 0, "grid.step", "i", 1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Page_Up, 0, "grid.page", "i", -1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Page_Down, 0, "grid.page", "i", 1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Home, GDK_CONTROL_MASK, "grid.end", "i", -1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_End, GDK_CONTROL_MASK, "grid.end", "i", 1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Left, GDK_CONTROL_MASK, "grid.slide", "i", -1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Right, GDK_CONTROL_MASK, "grid.slide", "i", 1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, 0, "grid.activate", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "grid.copy", NULL);
    fetch_signal = g_signal_new("fetch", WEFT_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3,
                                G_TYPE_UINT64, G_TYPE_UINT, G_TYPE_POINTER);
    propose_signal = g_signal_new("propose", WEFT_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3,
                                  G_TYPE_UINT64, G_TYPE_INT, G_TYPE_POINTER);
    chosen_signal = add_signal("chosen", G_TYPE_UINT64);
    activated_signal = add_signal("activated", G_TYPE_UINT64);
    hovered_signal = add_signal("hovered", G_TYPE_UINT64);
    sort_signal = add_signal("sort", G_TYPE_INT);
}

static void
add_scrollbar(WeftGrid *self, GtkOrientation orientation)
{
    gboolean is_upright = orientation == GTK_ORIENTATION_VERTICAL;

    self->scrollbars[orientation] =
        g_object_new(GTK_TYPE_SCROLLBAR, "orientation", orientation, is_upright ? "halign" : "valign", GTK_ALIGN_END,
                     "margin-top", is_upright ? WEFT_GRID_HEADER_HEIGHT : 0, NULL);
    gtk_widget_add_css_class(self->scrollbars[orientation], "gutter");
    gtk_widget_set_parent(self->scrollbars[orientation], GTK_WIDGET(self));
    g_signal_connect_object(get_adjustment(self, orientation), "value-changed", G_CALLBACK(weft_easel_invalidate),
                            self->easel, G_CONNECT_SWAPPED);
}

static void
weft_grid_init(WeftGrid *self)
{
    GtkGesture *click = gtk_gesture_click_new(), *menu_click = gtk_gesture_click_new();
    GtkEventController *scroll = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    GtkEventController *motion = gtk_event_controller_motion_new();

    self->frame = (WeftGridFrame){
        .cells = g_ptr_array_new_with_free_func(g_free), .current_row = WEFT_GRID_NO_ROW, .sorted_column = -1};
    self->frame.faded = g_array_new(FALSE, TRUE, sizeof(gboolean));
    self->placeholder = g_strdup("");
    self->pointer_y = -1;
    self->easel = weft_easel_new(G_CALLBACK(paint), self);
    gtk_widget_set_parent(GTK_WIDGET(self->easel), GTK_WIDGET(self));
    add_scrollbar(self, GTK_ORIENTATION_HORIZONTAL);
    add_scrollbar(self, GTK_ORIENTATION_VERTICAL);
    weft_narrator_attach(GTK_WIDGET(self), narrate);
    g_signal_connect_swapped(self->easel, "resized", G_CALLBACK(update_height), self);
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(menu_click), GDK_BUTTON_SECONDARY);
    g_signal_connect_swapped(menu_click, "released", G_CALLBACK(on_menu_click), self);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_press), self);
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    g_signal_connect(self, "unmap", G_CALLBACK(on_leave), NULL);
    gtk_widget_add_controller(GTK_WIDGET(self->easel), GTK_EVENT_CONTROLLER(click));
    gtk_widget_add_controller(GTK_WIDGET(self->easel), GTK_EVENT_CONTROLLER(menu_click));
    gtk_widget_add_controller(GTK_WIDGET(self->easel), motion);
    gtk_widget_add_controller(GTK_WIDGET(self), scroll);
}

WeftGrid *
weft_grid_new(void)
{
    return g_object_new(WEFT_TYPE_GRID, "focusable", TRUE, "hexpand", TRUE, "vexpand", TRUE, NULL);
}

void
weft_grid_set_columns(WeftGrid *self, const WeftGridColumn *columns, guint n_columns)
{
    g_free(self->frame.columns);
    self->frame.columns = g_memdup2(columns, n_columns * sizeof *columns);
    self->frame.n_columns = n_columns;
    weft_easel_invalidate(self->easel);
}

void
weft_grid_set_order(WeftGrid *self, int column, gboolean is_descending)
{
    self->frame.sorted_column = column;
    self->frame.is_descending = is_descending;
    gtk_adjustment_set_value(get_adjustment(self, GTK_ORIENTATION_VERTICAL), 0);
    weft_easel_invalidate(self->easel);
}

void
weft_grid_set_rows(WeftGrid *self, guint64 n_rows, const char *placeholder)
{
    self->n_rows = n_rows;
    g_free(self->placeholder);
    self->placeholder = g_strdup(placeholder);
    update_height(self);
    weft_easel_invalidate(self->easel);
    on_leave(self);
}

void
weft_grid_add_rows(WeftGrid *self, guint64 n_rows, const char *placeholder)
{
    GtkAdjustment *rows = get_adjustment(self, GTK_ORIENTATION_VERTICAL);
    gboolean shows_last =
        gtk_adjustment_get_value(rows) + gtk_adjustment_get_page_size(rows) + 1 >= (double)self->n_rows;

    weft_grid_set_rows(self, n_rows, placeholder);
    if (shows_last)
        gtk_adjustment_set_value(rows, gtk_adjustment_get_upper(rows));
}

void
weft_grid_refresh(WeftGrid *self)
{
    weft_easel_invalidate(self->easel);
}

void
weft_grid_set_current(WeftGrid *self, guint64 row)
{
    self->frame.current_row = row;
    reveal_current(self);
    weft_easel_invalidate(self->easel);
}

void
weft_grid_set_marked(WeftGrid *self, guint64 first, guint64 end)
{
    self->frame.first_marked = first;
    self->frame.end_marked = end;
    weft_easel_invalidate(self->easel);
}

void
weft_grid_fade_row(WeftGrid *self, guint64 row)
{
    GArray *faded = self->frame.faded;
    guint64 index = row - self->frame.first_row;

    if (index <= count_whole_rows(self))
        g_array_index(g_array_set_size(faded, MAX(faded->len, (guint)index + 1)), gboolean, index) = TRUE;
}

const WeftGridFrame *
weft_grid_get_frame(WeftGrid *self)
{
    return &self->frame;
}
