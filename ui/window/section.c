#include "section.h"

#include "chart-view.h"
#include "critical-path/path-outputs.h"
#include "easel.h"
#include "event-needs.h"
#include "fused/fused-outputs.h"
#include "legend-painter.h"
#include "record/record-offer.h"
#include "row-scroller.h"
#include "stacks/stack-analysis.h"
#include "text.h"
#include "timeline-view.h"
#include "toolkit.h"
#include "units.h"
#include "workspace/arrangement.h"

#include <glib/gi18n.h>

#define MIN_CHART_HEIGHT 44
#define MAX_CHART_HEIGHT 110

struct _WeftSection {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    const char *id; /* interned */
    WeftOutputKind kind;
    GtkWidget *body;
    guint rows_source;

    GtkWidget *heading;
    GtkButton *fold;
    GtkImage *arrow;
    GtkLabel *title;
    GtkLabel *note;
    WeftEasel *legend;
    GtkWidget *arrow_toggles;
    GtkWidget *flow_toggle;
    GtkWidget *overlay_toggle;
    GtkWidget *unfold_toggle;
    GtkWidget *hierarchy_toggle;
    GtkButton *idle_toggle;
    GtkBox *offer;
    GtkWidget *edit;
    GtkButton *maximize;
    GtkWidget *excuse;
    GtkLabel *reason;
};

G_DEFINE_FINAL_TYPE(WeftSection, weft_section, GTK_TYPE_BOX)

static WeftDocument *
get_document(WeftSection *self)
{
    return weft_viewpoint_get_document(self->viewpoint);
}

static gboolean
is_maximized(WeftSection *self)
{
    return g_strcmp0(weft_arrangement_get_maximized(get_document(self)), self->id) == 0;
}

static const WeftVerdict *
get_verdict(WeftSection *self)
{
    return weft_viewpoint_find_verdict(self->viewpoint, self->kind, self->id);
}

static const WeftTimeline *
get_timeline(WeftSection *self)
{
    return self->kind == WEFT_OUTPUT_TIMELINE ? weft_viewpoint_find_timeline(self->viewpoint, self->id) : NULL;
}

static const WeftRowList *
get_rows(WeftSection *self)
{
    return get_timeline(self) != NULL ? weft_timeline_view_get_rows(WEFT_TIMELINE_VIEW(self->body)) : NULL;
}

static void
paint_legend(WeftSection *self, WeftCanvas *canvas)
{
    WeftBox box = {0, 0, canvas->width, canvas->height};

    if (get_timeline(self) == NULL)
        return;

    g_autoptr(WeftLegend) legend = weft_legend_new(get_timeline(self));

    weft_canvas_fill(canvas, box, canvas->palette->panel);
    weft_paint_legend(canvas, box, legend);
}

static void
update_rows(WeftSection *self)
{
    guint n_idle = get_rows(self) != NULL ? weft_row_list_get_n_idle(get_rows(self)) : 0;
    g_autofree char *count = weft_format_count(n_idle);
    g_autofree char *label = n_idle > 0 ? g_strdup_printf(_("Hide Idle (%s)"), count) : g_strdup(_("Hide Idle"));

    gtk_button_set_label(self->idle_toggle, label);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static gboolean
on_rows_settled(gpointer data)
{
    WEFT_SECTION(data)->rows_source = 0;
    update_rows(data);
    return G_SOURCE_REMOVE;
}

/* Rows may change while the section is being laid out, when it must not ask for another size. */
static void
on_rows_changed(WeftSection *self)
{
    if (self->rows_source == 0)
        self->rows_source = g_idle_add_full(G_PRIORITY_HIGH_IDLE, on_rows_settled, self, NULL);
}

/* What a built-in view lacks fits its heading, and leaves the room to the drawer. */
static gboolean
has_body(const WeftVerdict *verdict)
{
    return verdict->state != WEFT_OUTPUT_IS_UNAVAILABLE || verdict->file != NULL;
}

static void
update_texts(WeftSection *self, const WeftVerdict *verdict)
{
    g_autofree char *gist = verdict->reason != NULL ? weft_event_needs_dup_gist(verdict->reason) : NULL;
    const char *states[] = {
        [WEFT_OUTPUT_IS_EMPTY] = _("This view is empty"),
        [WEFT_OUTPUT_GAVE_UP] = _("Its analysis gave up"),
        [WEFT_OUTPUT_IS_UNAVAILABLE] = has_body(verdict) ? _("It cannot run on this trace") : gist,
    };
    gboolean is_waiting = verdict->state == WEFT_OUTPUT_IS_UNAVAILABLE && weft_document_is_loading(get_document(self));
    g_autofree char *title = weft_text_dup_printable(_(verdict->output->title));
    g_autofree char *about = weft_text_dup_printable(_(verdict->output->description));
    const char *note = verdict->reason != NULL ? states[verdict->state] : g_str_equal(about, title) ? "" : about;

    gtk_label_set_text(self->title, title);
    weft_widget_set_tooltip(GTK_WIDGET(self->fold), about);
    gtk_label_set_text(self->note, is_waiting ? _("Waiting for its events…") : note);
    gtk_label_set_text(self->reason, verdict->reason != NULL && !is_waiting ? gist : "");
    weft_record_offer_fill(self->offer,
                           verdict->state == WEFT_OUTPUT_IS_UNAVAILABLE && !is_waiting ? verdict->output : NULL);
}

static void
update_heading(WeftSection *self)
{
    const WeftVerdict *verdict = get_verdict(self);
    const WeftTimeline *timeline = get_timeline(self);
    gboolean is_alone = is_maximized(self);

    gtk_widget_set_visible(GTK_WIDGET(self),
                           verdict != NULL && weft_document_shows(get_document(self), verdict) &&
                               (is_alone || weft_arrangement_get_maximized(get_document(self)) == NULL));
    if (verdict == NULL)
        return;

    gboolean is_open = weft_section_is_open(self), works = verdict->reason == NULL;
    gboolean has_rows = is_open && works && timeline != NULL, is_path = g_str_equal(self->id, WEFT_PATH_ID);
    gboolean has_arrows = has_rows && timeline->class->add_arrows != NULL;
    gboolean is_of_calls = verdict->output == &weft_call_stack_output;
    const char *cursor = is_alone || gtk_widget_get_prev_sibling(GTK_WIDGET(self)) == NULL ? NULL : "row-resize";

    update_texts(self, verdict);
    if (is_open)
        gtk_widget_remove_css_class(self->heading, "folded");
    else
        gtk_widget_add_css_class(self->heading, "folded");
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->legend), cursor);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->note), cursor);
    gtk_accessible_update_state(GTK_ACCESSIBLE(self->fold), GTK_ACCESSIBLE_STATE_EXPANDED, is_open, -1);
    gtk_widget_set_size_request(GTK_WIDGET(self->fold), weft_viewpoint_get_state(self->viewpoint)->name_width, -1);
    gtk_widget_set_sensitive(GTK_WIDGET(self->fold), has_body(verdict));
    gtk_image_set_from_icon_name(self->arrow, is_open ? "pan-down-symbolic" : "pan-end-symbolic");
    gtk_widget_set_visible(GTK_WIDGET(self->note), !has_rows);
    gtk_widget_set_visible(GTK_WIDGET(self->legend), has_rows);
    gtk_widget_set_visible(self->overlay_toggle, works && is_path);
    gtk_widget_set_visible(self->unfold_toggle, works && is_path);
    gtk_widget_set_visible(self->hierarchy_toggle, has_rows && g_str_equal(self->id, WEFT_FUSED_ID));
    gtk_widget_set_visible(self->arrow_toggles, has_arrows && !is_path && !is_of_calls);
    gtk_widget_set_visible(self->flow_toggle, has_arrows && is_of_calls);
    gtk_widget_set_visible(GTK_WIDGET(self->idle_toggle), has_rows && timeline->can_hide_idle_rows);
    gtk_widget_set_visible(self->edit, verdict->file != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->maximize), verdict->state != WEFT_OUTPUT_IS_UNAVAILABLE);
    if (is_alone)
        gtk_button_set_label(self->maximize, _("Show All Views"));
    else
        gtk_button_set_icon_name(self->maximize, "view-fullscreen-symbolic");
    gtk_widget_set_visible(self->body, is_open && works);
    gtk_widget_set_visible(self->excuse, is_open && !works);
    weft_easel_invalidate(self->legend);
    update_rows(self);
}

static void
on_edit(WeftSection *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.edit-analysis", "(^ayuu)", get_verdict(self)->file, 0, 0);
}

static void
on_fold(WeftSection *self)
{
    gboolean was_open = weft_section_is_open(self), had_focus = gtk_widget_is_focus(self->body);

    if (is_maximized(self))
        weft_arrangement_maximize(get_document(self), NULL);
    weft_arrangement_fold(get_document(self), self->id, was_open);
    if (had_focus)
        gtk_widget_activate_action(GTK_WIDGET(self), "workbench.focus-timeline", NULL);
}

static void
on_maximize(WeftSection *self)
{
    weft_arrangement_maximize(get_document(self), is_maximized(self) ? NULL : self->id);
    gtk_widget_activate_action(GTK_WIDGET(self), "workbench.focus-timeline", NULL);
}

void
weft_section_close(WeftSection *self)
{
    gboolean had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self)) != NULL;

    weft_document_choose(get_document(self), get_verdict(self)->output, FALSE);
    if (had_focus)
        gtk_widget_activate_action(GTK_WIDGET(self), "workbench.focus-timeline", NULL);
}

static void
on_change(WeftSection *self, guint changes)
{
    if ((changes & WEFT_CHANGE_OPTIONS) != 0)
        update_heading(self);
}

gboolean
weft_section_is_for(WeftSection *self, const WeftOutput *output)
{
    return self->kind == output->kind && g_str_equal(self->id, output->id);
}

const char *
weft_section_get_id(WeftSection *self)
{
    return self->id;
}

gboolean
weft_section_is_open(WeftSection *self)
{
    return gtk_widget_get_visible(GTK_WIDGET(self)) && get_verdict(self) != NULL && has_body(get_verdict(self)) &&
           (is_maximized(self) || !weft_arrangement_is_folded(get_document(self), self->id));
}

int
weft_section_get_heading_height(WeftSection *self)
{
    int height = 0;

    if (gtk_widget_get_visible(GTK_WIDGET(self)))
        gtk_widget_measure(self->heading, GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
    return height;
}

int
weft_section_get_natural_height(WeftSection *self, int stack_height)
{
    if (gtk_widget_get_visible(self->excuse)) {
        int width = gtk_widget_get_width(gtk_widget_get_parent(GTK_WIDGET(self))), height = 0;

        gtk_widget_measure(GTK_WIDGET(self->reason), GTK_ORIENTATION_VERTICAL, MAX(width, WEFT_NAME_WIDTH), NULL,
                           &height, NULL, NULL);
        return height;
    }
    if (get_rows(self) == NULL)
        return CLAMP(stack_height / 10, MIN_CHART_HEIGHT, MAX_CHART_HEIGHT);
    return (int)MIN(weft_row_list_get_length(get_rows(self)), G_MAXINT16) *
           weft_viewpoint_get_state(self->viewpoint)->row_height;
}

int
weft_section_round_height(WeftSection *self, int height)
{
    int row_height =
        weft_rows_choose_height(get_rows(self), weft_viewpoint_get_state(self->viewpoint)->row_height, height);

    return get_rows(self) != NULL && gtk_widget_get_visible(self->body) ? height - height % row_height : height;
}

gboolean
weft_section_is_favoured(WeftSection *self)
{
    const WeftVerdict *verdict = get_verdict(self);
    WeftLibrary *library = weft_document_get_library(get_document(self));

    return verdict != NULL && (verdict->output->is_on_request || verdict->output == &weft_call_stack_output ||
                               weft_library_has_in_hand(library, verdict->file));
}

WeftClaim
weft_section_get_claim(WeftSection *self)
{
    const WeftTimeline *timeline = get_timeline(self);

    if (gtk_widget_get_visible(self->excuse))
        return WEFT_CLAIM_NONE;

    /* Rows that come and go with the zoom must not resize the section that they are in. */
    return timeline == NULL               ? WEFT_CLAIM_CHART
           : timeline->can_hide_idle_rows ? WEFT_CLAIM_CHANGING_ROWS
                                          : WEFT_CLAIM_ROWS;
}

static void
weft_section_finalize(GObject *object)
{
    g_clear_handle_id(&WEFT_SECTION(object)->rows_source, g_source_remove);
    g_object_unref(WEFT_SECTION(object)->viewpoint);
    G_OBJECT_CLASS(weft_section_parent_class)->finalize(object);
}

static void
weft_section_class_init(WeftSectionClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_section_finalize;
    g_type_ensure(WEFT_TYPE_EASEL);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/section.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftSection, heading);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, fold);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, arrow);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, title);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, note);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, legend);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, arrow_toggles);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, flow_toggle);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, overlay_toggle);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, unfold_toggle);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, hierarchy_toggle);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, idle_toggle);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, offer);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, edit);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, maximize);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, excuse);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, reason);
    gtk_widget_class_bind_template_callback(widget_class, on_edit);
    gtk_widget_class_bind_template_callback(widget_class, weft_section_close);
    gtk_widget_class_bind_template_callback(widget_class, on_fold);
    gtk_widget_class_bind_template_callback(widget_class, on_maximize);
    gtk_widget_class_bind_template_callback(widget_class, paint_legend);
}

static void
weft_section_init(WeftSection *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
weft_section_new(WeftViewpoint *viewpoint, const WeftOutput *output)
{
    WeftSection *self = g_object_new(WEFT_TYPE_SECTION, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->id = g_intern_string(output->id);
    self->kind = output->kind;
    if (output->kind == WEFT_OUTPUT_TIMELINE) {
        self->body = weft_timeline_view_new(viewpoint, self->id);
        g_signal_connect_swapped(self->body, "rows-changed", G_CALLBACK(on_rows_changed), self);
    } else {
        self->body = weft_chart_view_new(viewpoint, self->id);
    }
    gtk_widget_set_vexpand(self->body, TRUE);
    gtk_widget_set_name(self->body, output->id);
    gtk_box_append(GTK_BOX(self), self->body);
    g_signal_connect_object(weft_document_get_keeper(get_document(self)), "layout-changed", G_CALLBACK(update_heading),
                            self, G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "choices-changed", G_CALLBACK(update_heading), self,
                            G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
