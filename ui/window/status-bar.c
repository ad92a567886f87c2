#include "status-bar.h"

#include "description.h"
#include "navigation.h"
#include "time-format.h"
#include "time-text.h"
#include "units.h"

#include <glib/gi18n.h>

struct _WeftStatusBar {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GtkLabel *place;
    GtkButton *hidden_rows;
    GtkWidget *loading;
    GtkLabel *estimate;
    GtkProgressBar *progress;
};

G_DEFINE_FINAL_TYPE(WeftStatusBar, weft_status_bar, GTK_TYPE_BOX)

char *
weft_progress_dup_text(const WeftProgress *progress)
{
    int percent = (int)(progress->fraction * 100),
        seconds = (int)MIN(progress->remaining_ns / WEFT_NS_PER_S + 1, G_MAXINT16);

    if (progress->remaining_ns < 0)
        return g_strdup_printf(_("Reading: %d%%"), percent);
    if (seconds < 100)
        return g_strdup_printf(_("Reading: %d%%, about %d s left"), percent, seconds);
    return g_strdup_printf(_("Reading: %d%%, about %d min left"), percent, (seconds + 30) / 60);
}

static void
on_progress(WeftStatusBar *self)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const WeftProgress *progress = weft_document_get_progress(document);
    g_autofree char *text = weft_document_is_loading(document)
                                ? weft_progress_dup_text(progress)
                                : g_strdup_printf(_("Running analyses: %d%%"), (int)(progress->fraction * 100));

    gtk_widget_set_visible(self->loading, (weft_document_is_loading(document) || weft_document_is_updating(document)) &&
                                              !weft_live_set_get_status(weft_document_get_live(document)).is_running);
    gtk_label_set_text(self->estimate, text);
    gtk_progress_bar_set_fraction(self->progress, weft_document_get_progress(document)->fraction);
}

/* Takes @text. */
static void
add_part(GString *markup, const char *title, char *text)
{
    g_autofree char *part = g_markup_printf_escaped("<span alpha='60%%'>%s</span> %s\u2003\u2003", title, text);

    g_string_append(markup, part);
    g_free(text);
}

/* Nothing else tells that rows are missing, perhaps since another day. */
static void
count_hidden_rows(WeftStatusBar *self)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    guint count = 0;

    for (const WeftView *view = scene->views; view < scene->views + scene->n_views; view++)
        count += weft_viewpoint_get_row_choices(self->viewpoint, view->output->id)->hidden->len;

    g_autofree char *label = g_strdup_printf(ngettext("Show %u Hidden Row", "Show %u Hidden Rows", count), count);

    gtk_button_set_label(self->hidden_rows, label);
    gtk_widget_set_visible(GTK_WIDGET(self->hidden_rows), count > 0);
}

static void
on_change(WeftStatusBar *self, guint changes)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    const WeftViewState *state = weft_viewpoint_get_state(self->viewpoint);
    const WeftViewModel *model = &state->model;
    g_autoptr(GString) markup = g_string_new(NULL);
    guint view, row;

    if ((changes & WEFT_CHANGE_ROWS) != 0)
        count_hidden_rows(self);
    add_part(markup, _("Showing"), weft_format_duration(weft_range_length(model->visible)));
    if (weft_view_model_has_range(model))
        add_part(markup, _("Selected"), weft_format_duration(weft_range_length(model->selection)));
    if (model->has_selection)
        add_part(markup, weft_view_model_has_range(model) ? _("From") : _("Cursor"),
                 weft_view_model_format_time(model, model->selection.start_ns, 1));
    if (weft_view_model_find_row(&(WeftViewModel){.focus = model->focus}, scene, &view, &row))
        add_part(markup, _("Thread"), weft_row_dup_label(weft_scene_get_row(scene, view, row)));
    if (state->has_pointer) {
        gint64 time_ns = weft_x_to_time(model->visible, 1, state->pointer);

        add_part(markup, _("Pointer"), weft_view_model_format_time(model, time_ns, 1));
        if (weft_experiment_has_wall_clock(scene->experiment) && !weft_time_format_is_of_day(model->time_format))
            add_part(markup, _("Clock"), weft_format_time(time_ns, weft_time_style_for(model->extent, TRUE)));
    }
    gtk_label_set_markup(self->place, markup->str);
}

static void
weft_status_bar_finalize(GObject *object)
{
    g_object_unref(WEFT_STATUS_BAR(object)->viewpoint);
    G_OBJECT_CLASS(weft_status_bar_parent_class)->finalize(object);
}

static void
weft_status_bar_class_init(WeftStatusBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_status_bar_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/status-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftStatusBar, place);
    gtk_widget_class_bind_template_child(widget_class, WeftStatusBar, hidden_rows);
    gtk_widget_class_bind_template_child(widget_class, WeftStatusBar, loading);
    gtk_widget_class_bind_template_child(widget_class, WeftStatusBar, estimate);
    gtk_widget_class_bind_template_child(widget_class, WeftStatusBar, progress);
}

static void
weft_status_bar_init(WeftStatusBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
weft_status_bar_new(WeftViewpoint *viewpoint)
{
    WeftStatusBar *self = g_object_new(WEFT_TYPE_STATUS_BAR, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "progress", G_CALLBACK(on_progress), self,
                            G_CONNECT_SWAPPED);
    on_progress(self);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
