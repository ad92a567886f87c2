#include "timeline-view.h"

#include "access/narration.h"
#include "commands.h"
#include "easel.h"
#include "export/exportable.h"
#include "fact-list.h"
#include "fonts.h"
#include "kernel/kernel-analysis.h"
#include "marks.h"
#include "navigation.h"
#include "row-scroller.h"
#include "stacks/stack-analysis.h"
#include "time-input.h"
#include "timeline-painter.h"
#include "workspace/kept-rows.h"
#include "workspace/kept-unfolding.h"

#include <glib/gi18n.h>

#define PICK_REACH 2.0

struct _WeftTimelineView {
    GtkWidget parent;
    WeftViewpoint *viewpoint;
    const char *id; /* interned */
    gboolean is_of_pins;
    WeftRowScroller *scroller;
    WeftEasel *easel;
    GtkWidget *scrollbar;
};

G_DEFINE_FINAL_TYPE(WeftTimelineView, weft_timeline_view, GTK_TYPE_WIDGET)

static guint rows_changed_signal;

const WeftRowList *
weft_timeline_view_get_rows(WeftTimelineView *self)
{
    return weft_row_scroller_get_rows(self->scroller);
}

static guint
locate_view(WeftTimelineView *self)
{
    return weft_viewpoint_locate_view(self->viewpoint, self->id);
}

static WeftTimelineFrame
get_frame(WeftTimelineView *self)
{
    const WeftViewState *state = weft_viewpoint_get_state(self->viewpoint);
    GtkWidget *widget = GTK_WIDGET(self);

    return (WeftTimelineFrame){
        weft_viewpoint_get_strip(self->viewpoint, gtk_widget_get_width(widget), gtk_widget_get_height(widget)),
        weft_timeline_view_get_rows(self),
        weft_row_scroller_get_row_height(self->scroller),
        weft_row_scroller_get_offset(self->scroller),
        weft_row_scroller_get_current(self->scroller),
        self->is_of_pins ? 0 : state->arrow_kinds,
        state->lit,
        !self->is_of_pins && g_str_equal(self->id, weft_control_flow_output.id)
            ? weft_viewpoint_find_timeline(self->viewpoint, weft_call_stack_output.id)
            : NULL,
    };
}

static const WeftRow *
get_row(WeftTimelineView *self, guint row)
{
    return weft_scene_get_row(weft_viewpoint_get_scene(self->viewpoint), locate_view(self), row);
}

static WeftBox
get_band(const WeftTimelineFrame *frame, guint row)
{
    return weft_timeline_frame_get_band(frame, weft_row_list_locate(frame->rows, row));
}

gboolean
weft_timeline_view_locate(WeftTimelineView *self, guint row, WeftBox *band)
{
    WeftTimelineFrame frame = get_frame(self);

    if (frame.rows == NULL || !weft_row_list_shows(frame.rows, row))
        return FALSE;
    *band = get_band(&frame, row);
    return band->y >= 0 && band->y + band->height <= frame.strip.box.height;
}

static void
paint(WeftTimelineView *self, WeftCanvas *canvas)
{
    WeftTimelineFrame frame = get_frame(self);

    if (frame.rows == NULL)
        return;
    weft_paint_timeline(canvas, &frame);
    if (weft_row_list_get_length(frame.rows) == 0 && weft_row_list_hides_unmatched(frame.rows))
        weft_canvas_draw_text(canvas, weft_strip_get_plot(&frame.strip),
                              (WeftTextStyle){WEFT_FONT_NORMAL, canvas->palette->dim_text, 0.5},
                              _("Nothing here matches the filter"));
}

static void
weft_timeline_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    WeftTimelineView *self = WEFT_TIMELINE_VIEW(widget);
    WeftTimelineFrame frame = get_frame(self);
    const WeftSubject *subject = &frame.strip.model->subject;
    GtkAdjustment *adjustment = weft_row_scroller_get_adjustment(self->scroller);

    gtk_widget_snapshot_child(widget, GTK_WIDGET(self->easel), snapshot);
    weft_snapshot_marks(snapshot, widget, self->viewpoint);
    if (subject->kind == WEFT_SUBJECT_INTERVAL && subject->view == locate_view(self) &&
        weft_row_list_shows(frame.rows, subject->row))
        weft_snapshot_outline(snapshot, &frame.strip, get_band(&frame, subject->row), subject->interval.range);
    if (gtk_adjustment_get_upper(adjustment) > gtk_adjustment_get_page_size(adjustment))
        gtk_widget_snapshot_child(widget, self->scrollbar, snapshot);
}

static void
narrate(GtkWidget *widget, WeftNarrator *narrator)
{
    WeftTimelineView *self = WEFT_TIMELINE_VIEW(widget);
    WeftTimelineFrame frame = get_frame(self);

    if (frame.rows != NULL)
        weft_narrate_timeline(narrator, weft_viewpoint_get_scene(self->viewpoint), locate_view(self), &frame);
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    WeftTimelineFrame frame = get_frame(WEFT_TIMELINE_VIEW(widget));

    if (frame.rows != NULL)
        weft_recipe_add_timeline(recipe, WEFT_TIMELINE_VIEW(widget)->id, &frame);
}

static void
on_resized(WeftTimelineView *self)
{
    weft_row_scroller_set_height(self->scroller, gtk_widget_get_height(GTK_WIDGET(self)));
}

static void
on_change(WeftTimelineView *self, guint changes)
{
    const WeftTimeline *timeline = weft_viewpoint_find_timeline(self->viewpoint, self->id);

    if (timeline != NULL && timeline->class->mark_turns == NULL)
        changes &= ~(guint)WEFT_CHANGE_LIT;
    if ((changes & ~(guint)(WEFT_CHANGE_POINTER | WEFT_CHANGE_SELECTION)) != 0)
        weft_easel_invalidate(self->easel);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_rows_changed(WeftTimelineView *self)
{
    const WeftRowList *rows = weft_timeline_view_get_rows(self);

    /* A scrollbar is taller than one pinned row. */
    gtk_widget_set_visible(self->scrollbar, !self->is_of_pins || (rows != NULL && weft_row_list_get_length(rows) > 2));
    g_signal_emit(self, rows_changed_signal, 0);
}

/* The interval that the pointer means, and the instant of it that is nearest. */
static gboolean
pick(const WeftStrip *strip, const WeftRow *row, double x, WeftInterval *interval, gint64 *time_ns)
{
    double pixel_ns = (double)weft_range_length(strip->model->visible) / weft_strip_get_plot(strip).width;

    *time_ns = weft_strip_get_time(strip, x);
    if (!weft_row_pick(row, *time_ns, (gint64)(PICK_REACH * pixel_ns), interval))
        return FALSE;
    *time_ns = CLAMP(*time_ns, interval->range.start_ns, interval->range.end_ns - 1);
    return TRUE;
}

static void
click_name(WeftTimelineView *self, const WeftTimelineFrame *frame, guint index, const WeftClick *click)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    const WeftRow *row = get_row(self, index);

    if (row->n_descendants > 0 && !click->is_for_menu && !self->is_of_pins &&
        (row->history == NULL || click->x < weft_timeline_frame_get_name_x(frame, row))) {
        weft_row_scroller_toggle(self->scroller, index);
        return;
    }

    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;
    gboolean is_on_button = !click->is_for_menu && weft_timeline_frame_is_on_stack_button(frame, row, click->x);

    weft_go_to_row(model, scene, locate_view(self), index);
    if ((click->modifiers & GDK_CONTROL_MASK) != 0 && row->thread != WEFT_NO_THREAD)
        weft_view_model_toggle_chosen(model, row->thread);
    else if (click->n_presses == 2 && row->history != NULL && !is_on_button)
        weft_view_model_fit(model, weft_history_get_extent(row->history, row->attribute));
    weft_viewpoint_commit(self->viewpoint);
    if (is_on_button)
        weft_viewpoint_toggle_stack(self->viewpoint);
}

static gboolean
on_click(GtkWidget *widget, const WeftClick *click)
{
    WeftTimelineView *self = WEFT_TIMELINE_VIEW(widget);
    WeftTimelineFrame frame = get_frame(self);
    guint row = weft_row_scroller_get_row_at(self->scroller, click->y);
    WeftInterval interval;
    gint64 time_ns;

    if (row == WEFT_NO_ROW)
        return FALSE;
    if (click->x < frame.strip.name_width) {
        click_name(self, &frame, row, click);
        return TRUE;
    }

    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;
    gboolean is_hit = pick(&frame.strip, get_row(self, row), click->x, &interval, &time_ns);

    weft_go_to_interval(model, weft_viewpoint_get_scene(self->viewpoint), locate_view(self), row, time_ns);
    if (is_hit && click->n_presses == 2)
        weft_view_model_fit(model, interval.range);
    weft_viewpoint_commit(self->viewpoint);
    return TRUE;
}

static void
on_scroll_rows(GtkWidget *widget, double distance)
{
    GtkAdjustment *adjustment = weft_row_scroller_get_adjustment(WEFT_TIMELINE_VIEW(widget)->scroller);

    gtk_adjustment_set_value(adjustment, gtk_adjustment_get_value(adjustment) + distance);
}

static gboolean
on_query_tooltip(WeftTimelineView *self, int x, int y, gboolean is_by_keyboard, GtkTooltip *tooltip)
{
    WeftTimelineFrame frame = get_frame(self);
    const WeftViewModel *model = frame.strip.model;
    guint index = weft_row_scroller_get_row_at(self->scroller, y);
    WeftDescription *description = NULL;
    WeftInterval interval;
    gint64 time_ns;

    if (is_by_keyboard || index == WEFT_NO_ROW)
        return FALSE;

    WeftBox band = get_band(&frame, index);

    if (weft_timeline_frame_is_on_stack_button(&frame, get_row(self, index), x))
        description =
            weft_description_new(g_strdup(_("Fold or Unfold Call Stack")), weft_key_dup_label("<Shift>space"));
    else if (x < frame.strip.name_width)
        description = weft_describe_row(weft_viewpoint_find_timeline(self->viewpoint, self->id), get_row(self, index),
                                        model->visible);
    else if (weft_viewpoint_get_state(self->viewpoint)->has_pointer &&
             pick(&frame.strip, get_row(self, index), x, &interval, &time_ns))
        description =
            weft_describe_interval(model, weft_row_list_get_timeline(frame.rows), get_row(self, index), interval);
    else
        return FALSE;
    weft_tooltip_take_description(tooltip, GTK_WIDGET(self), (GdkRectangle){x - 16, band.y - 2, 32, frame.row_height},
                                  description);
    return TRUE;
}

static void
on_motion(WeftTimelineView *self, G_GNUC_UNUSED double x, double y)
{
    weft_row_scroller_set_pointer(self->scroller, y);
}

static void
on_leave(WeftTimelineView *self)
{
    weft_row_scroller_set_pointer(self->scroller, -1);
}

/* An interval that is selected gives way to the one at the same time in the new row. */
static void
move_by_rows(WeftTimelineView *self, int n_rows)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    const WeftRowList *rows = weft_timeline_view_get_rows(self);
    guint row = weft_row_scroller_get_current(self->scroller);
    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;

    if (row == WEFT_NO_ROW || !weft_row_list_shows(rows, row)) {
        row = weft_row_scroller_get_row_at(self->scroller, 0);
    } else {
        int position = (int)weft_row_list_locate(rows, row) + n_rows, last = (int)weft_row_list_get_length(rows) - 1;

        row = weft_row_list_get_row(rows, (guint)CLAMP(position, 0, last));
    }
    if (row == WEFT_NO_ROW)
        return;
    if (model->has_selection && !weft_view_model_has_range(model))
        weft_go_to_interval(model, scene, locate_view(self), row, model->selection.start_ns);
    else
        weft_go_to_row(model, scene, locate_view(self), row);
    weft_viewpoint_commit(self->viewpoint);
}

static void
on_move(GtkWidget *widget, const char *name, GVariant *parameter)
{
    WeftTimelineView *self = WEFT_TIMELINE_VIEW(widget);
    int page = MAX(gtk_widget_get_height(widget) / weft_row_scroller_get_row_height(self->scroller) - 1, 1);

    move_by_rows(self, g_variant_get_int32(parameter) * (g_str_equal(name, "rows.page") ? page : 1));
}

static void
on_fold(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftRowScroller *scroller = WEFT_TIMELINE_VIEW(widget)->scroller;

    if (weft_row_scroller_get_current(scroller) != WEFT_NO_ROW)
        weft_row_scroller_toggle(scroller, weft_row_scroller_get_current(scroller));
}

static void
weft_timeline_view_dispose(GObject *object)
{
    WeftTimelineView *self = WEFT_TIMELINE_VIEW(object);

    weft_widget_unparent_children(GTK_WIDGET(self));
    g_clear_object(&self->scroller);
    g_clear_object(&self->viewpoint);
    G_OBJECT_CLASS(weft_timeline_view_parent_class)->dispose(object);
}

static void
weft_timeline_view_class_init(WeftTimelineViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_timeline_view_dispose;
    widget_class->snapshot = weft_timeline_view_snapshot;
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_install_action(widget_class, "rows.step", "i", on_move);
    gtk_widget_class_install_action(widget_class, "rows.page", "i", on_move);
    gtk_widget_class_install_action(widget_class, "rows.fold", NULL, on_fold);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Up, 0, "rows.step", "i", -1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Down, 0, "rows.step", "i", 1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Page_Up, 0, "rows.page", "i", -1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Page_Down, 0, "rows.page", "i", 1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_space, 0, "rows.fold", NULL);
    rows_changed_signal =
        g_signal_new("rows-changed", WEFT_TYPE_TIMELINE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_timeline_view_init(WeftTimelineView *self)
{
    GtkEventController *motion = gtk_event_controller_motion_new();

    self->easel = weft_easel_new(G_CALLBACK(paint), self);
    self->scrollbar =
        g_object_new(GTK_TYPE_SCROLLBAR, "orientation", GTK_ORIENTATION_VERTICAL, "halign", GTK_ALIGN_END, NULL);
    gtk_widget_add_css_class(self->scrollbar, "gutter");
    gtk_widget_set_parent(GTK_WIDGET(self->easel), GTK_WIDGET(self));
    gtk_widget_set_parent(self->scrollbar, GTK_WIDGET(self));
    weft_narrator_attach(GTK_WIDGET(self), narrate);
    weft_widget_make_exportable(GTK_WIDGET(self), WEFT_RECIPE_SECTION, fill_recipe);
    g_signal_connect(self, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
    g_signal_connect_swapped(self->easel, "resized", G_CALLBACK(on_resized), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    gtk_widget_add_controller(GTK_WIDGET(self->easel), motion);
}

static GtkWidget *
create(WeftViewpoint *viewpoint, const char *id, gboolean is_of_pins)
{
    static const WeftTimeInputClass input = {on_click, on_scroll_rows};
    WeftTimelineView *self = g_object_new(WEFT_TYPE_TIMELINE_VIEW, "focusable", TRUE, "has-tooltip", TRUE, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->id = g_intern_string(id);
    self->is_of_pins = is_of_pins;
    self->scroller = weft_row_scroller_new(viewpoint, id, is_of_pins);
    gtk_scrollbar_set_adjustment(GTK_SCROLLBAR(self->scrollbar), weft_row_scroller_get_adjustment(self->scroller));
    g_signal_connect_swapped(self->scroller, "changed", G_CALLBACK(weft_easel_invalidate), self->easel);
    g_signal_connect_swapped(self->scroller, "rows-changed", G_CALLBACK(on_rows_changed), self);
    on_rows_changed(self);
    if (!is_of_pins)
        weft_kept_rows_attach_scroller(self->scroller, viewpoint, id);
    weft_time_input_attach(GTK_WIDGET(self->easel), GTK_WIDGET(self), &input, viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}

GtkWidget *
weft_timeline_view_new(WeftViewpoint *viewpoint, const char *id)
{
    return create(viewpoint, id, FALSE);
}

GtkWidget *
weft_timeline_view_new_for_pins(WeftViewpoint *viewpoint, const char *id)
{
    return create(viewpoint, id, TRUE);
}
