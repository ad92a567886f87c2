#include "trace-list.h"

#include "adjustment.h"
#include "group.h"
#include "synchronization.h"
#include "trace-form.h"
#include "units.h"
#include "widgets.h"

#include <glib/gi18n.h>

/* A session may have a trace for each process. */
#define MAX_ITEMS 40

struct _WeftTraceList {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GtkBox *items;
    guint n_traces;
    gboolean is_whole;
};

G_DEFINE_FINAL_TYPE(WeftTraceList, weft_trace_list, GTK_TYPE_BOX)

static void
make_form(GtkMenuButton *button, gpointer data)
{
    if (gtk_menu_button_get_popover(button) == NULL)
        gtk_menu_button_set_popover(button,
                                    weft_trace_form_new(WEFT_TRACE_LIST(data)->viewpoint,
                                                        GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "index")),
                                                        gtk_widget_has_css_class(GTK_WIDGET(button), "host")));
}

static void
add_item(WeftTraceList *self, GtkWidget *text, const char *style, guint index)
{
    GtkMenuButton *button =
        g_object_new(GTK_TYPE_MENU_BUTTON, "child", text, "direction", GTK_ARROW_RIGHT, "tooltip-text",
                     _("Shift the Clock, or Remove"), "css-classes", (const char *[]){"flat", style, NULL}, NULL);

    gtk_widget_set_hexpand(text, TRUE);
    gtk_widget_set_halign(gtk_widget_get_parent(text), GTK_ALIGN_FILL);
    g_object_set_data(G_OBJECT(button), "index", GUINT_TO_POINTER(index));
    gtk_menu_button_set_create_popup_func(button, make_form, self, NULL);
    gtk_box_append(self->items, GTK_WIDGET(button));
}

static char *
dup_detail(const WeftExperiment *experiment, const WeftTrace *trace, gboolean is_whole)
{
    gint64 offset_ns = weft_experiment_get_host(experiment, trace->host)->clock.offset_ns;
    guint64 n_events = weft_store_get_n_events(trace->store);
    g_autofree char *count = weft_format_count(n_events);
    g_autofree char *shift = weft_format_shift(trace->user_shift_ns);

    if (trace->user_shift_ns != 0)
        return g_strdup_printf(_("Shifted by %s"), shift);
    if (offset_ns != 0 && weft_trace_follows_host(experiment, trace)) {
        g_autofree char *offset = weft_format_duration(offset_ns);

        return g_strdup_printf(_("Synchronized by %s%s"), offset_ns > 0 ? "+" : "", offset);
    }
    return is_whole ? g_strdup_printf(ngettext("%s event", "%s events", n_events), count) : g_strdup("…");
}

/* A guest's says whose it is, which is also where to look for correcting that. */
static GtkWidget *
make_host_label(const WeftExperiment *experiment, guint host)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);
    GtkWidget *name = weft_group_line_new(weft_experiment_get_host(experiment, host)->name, NULL);

    if (synchronization == NULL || synchronization->parties[host].tie.kind == WEFT_TIE_NONE)
        return name;

    const WeftHost *parent = weft_experiment_get_host(experiment, synchronization->parties[host].tie.parent);
    g_autofree char *place = g_strdup_printf(_("runs in %s"), parent->name);
    GtkWidget *line = g_object_new(GTK_TYPE_BOX, "spacing", 6, "homogeneous", TRUE, NULL);

    gtk_box_append(GTK_BOX(line), name);
    gtk_box_append(GTK_BOX(line), weft_group_line_new(place, "detail"));
    return line;
}

static void
add_host(WeftTraceList *self, const WeftExperiment *experiment, guint host)
{
    const char *name = weft_experiment_get_host(experiment, host)->name;
    guint limit = MAX(MAX_ITEMS / weft_experiment_get_n_hosts(experiment), 3), count = 0;

    if (*name != '\0' && self->n_traces > 1)
        add_item(self, make_host_label(experiment, host), "host", host);
    for (guint i = 0; i < self->n_traces; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (trace->host != host || (count++ >= limit && trace->user_shift_ns == 0))
            continue;

        g_autofree char *detail = dup_detail(experiment, trace, self->is_whole);

        add_item(self, weft_group_item_new(trace->name, detail), trace->user_shift_ns != 0 ? "shifted" : "trace", i);
    }
    if (count > limit) {
        g_autofree char *text = g_strdup_printf(ngettext("%u trace in all", "%u traces in all", count), count);

        gtk_box_append(self->items, weft_group_line_new(text, "hint"));
    }
}

static void
add_absent(WeftTraceList *self, const char *path, const char *detail, const char *action)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *tooltip = g_filename_display_name(path);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", weft_group_item_new(name, detail), "tooltip-text",
                                     tooltip, "css-classes", (const char *[]){"flat", "absent", NULL}, NULL);

    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "^aay", (const char *[]){path, NULL});
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    gtk_box_append(self->items, button);
}

static gboolean
has_trace_below(const WeftExperiment *experiment, const char *path)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        if (weft_path_get_below(weft_experiment_get_trace(experiment, i)->path, path) != NULL)
            return TRUE;
    }
    return FALSE;
}

static void
add_all_absent(WeftTraceList *self, const WeftExperiment *experiment, const WeftWorkspace *workspace)
{
    g_autoptr(GArray) adjustments = weft_workspace_dup_adjustments(workspace);
    g_auto(GStrv) paths = weft_workspace_dup_traces(workspace);

    for (guint i = 0, count = 0; i < adjustments->len; i++) {
        const WeftAdjustment *adjustment = &g_array_index(adjustments, WeftAdjustment, i);

        if (adjustment->is_left_out && count++ < MAX_ITEMS)
            add_absent(self, adjustment->path, _("Removed; click to add it again"), "workspace.add-paths");
    }
    for (char **path = paths; self->is_whole && *path != NULL; path++) {
        if (!has_trace_below(experiment, *path))
            add_absent(self, *path, _("Not read; click to remove it"), "workspace.remove");
    }
}

/* Made anew only for more traces and at the end of the load, so that an open form stays. */
static void
update(WeftTraceList *self)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const WeftExperiment *experiment = weft_document_get_scene(document)->experiment;
    gboolean is_whole = weft_document_get_ready_time(document) == G_MAXINT64;

    if (!gtk_widget_get_mapped(GTK_WIDGET(self)) ||
        (self->n_traces == weft_experiment_get_n_traces(experiment) && self->is_whole == is_whole))
        return;
    self->n_traces = weft_experiment_get_n_traces(experiment);
    self->is_whole = is_whole;
    weft_remove_children(self->items);
    for (guint host = 0; host < MIN(weft_experiment_get_n_hosts(experiment), MAX_ITEMS); host++)
        add_host(self, experiment, host);
    add_all_absent(self, experiment, weft_keeper_get_workspace(weft_document_get_keeper(document)));
}

static void
weft_trace_list_finalize(GObject *object)
{
    g_object_unref(WEFT_TRACE_LIST(object)->viewpoint);
    G_OBJECT_CLASS(weft_trace_list_parent_class)->finalize(object);
}

static void
weft_trace_list_class_init(WeftTraceListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_trace_list_finalize;
}

static GtkWidget *
make_adder(const char *label, const char *action)
{
    GtkWidget *button = gtk_button_new_with_label(label);

    gtk_widget_add_css_class(button, "flat");
    gtk_widget_set_focus_on_click(button, FALSE);
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
    return button;
}

static void
weft_trace_list_init(WeftTraceList *self)
{
    GtkBox *group = weft_group_add(GTK_BOX(self), _("Traces"), TRUE);
    GtkBox *adders = g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"adders", NULL}, NULL);

    self->items = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    gtk_box_append(adders, make_adder(_("Add Folder…"), "workspace.add::folder"));
    gtk_box_append(adders, make_adder(_("Add File…"), "workspace.add::file"));
    gtk_box_append(group, GTK_WIDGET(self->items));
    gtk_box_append(group, GTK_WIDGET(adders));
    g_signal_connect_after(self, "map", G_CALLBACK(update), NULL);
}

GtkWidget *
weft_trace_list_new(WeftViewpoint *viewpoint)
{
    WeftTraceList *self = g_object_new(WEFT_TYPE_TRACE_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "scene-changed", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
