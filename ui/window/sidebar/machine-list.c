#include "machine-list.h"

#include "fused/fused-outputs.h"
#include "fused/fused-timeline.h"
#include "group.h"
#include "job.h"
#include "units.h"
#include "widgets.h"

#include <glib/gi18n.h>

#define INDENT 12
#define CHECK_WIDTH 22
#define TEST_KEY "weft-test"
#define BRANCH_KEY "weft-branch"
#define EITHER " || "

struct _WeftMachineList {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GtkBox *group;
    GtkBox *branches;
    GtkWidget *offer;
    GtkWidget *buttons;
    WeftTimeline *listed; /* or NULL */
    gint64 total_ns;      /* of its CPUs */
    gboolean is_ticking;  /* to follow the filter */
};

G_DEFINE_FINAL_TYPE(WeftMachineList, weft_machine_list, GTK_TYPE_BOX)

static GtkWidget *
get_first_item(WeftMachineList *self)
{
    return gtk_widget_get_first_child(GTK_WIDGET(self->branches));
}

static void
on_toggled(WeftMachineList *self)
{
    g_autoptr(GString) filter = g_string_new(NULL);

    if (self->is_ticking)
        return;
    for (GtkWidget *item = get_first_item(self); item != NULL; item = gtk_widget_get_next_sibling(item)) {
        const char *test = g_object_get_data(G_OBJECT(item), TEST_KEY);

        if (test != NULL && gtk_check_button_get_active(GTK_CHECK_BUTTON(item)))
            g_string_append_printf(filter, "%s%s", filter->len > 0 ? EITHER : "", test);
    }
    weft_viewpoint_edit(self->viewpoint)->hides_unmatched = FALSE;
    weft_viewpoint_commit(self->viewpoint);
    weft_viewpoint_set_filter(self->viewpoint, filter->str);
}

/* So a kept filter brings its ticks back. */
static void
follow_filter(WeftMachineList *self)
{
    g_autofree char *filter = g_strconcat(EITHER, weft_viewpoint_get_filter_text(self->viewpoint), EITHER, NULL);
    gboolean has_ticks = FALSE;

    self->is_ticking = TRUE;
    for (GtkWidget *item = get_first_item(self); item != NULL; item = gtk_widget_get_next_sibling(item)) {
        const char *test = g_object_get_data(G_OBJECT(item), TEST_KEY);
        g_autofree char *whole = g_strconcat(EITHER, test, EITHER, NULL);
        gboolean is_ticked = test != NULL && strstr(filter, whole) != NULL;

        if (test != NULL)
            gtk_check_button_set_active(GTK_CHECK_BUTTON(item), is_ticked);
        has_ticks |= is_ticked;
    }
    self->is_ticking = FALSE;
    gtk_widget_set_sensitive(self->buttons, has_ticks);
}

static GtkWidget *
make_choice(WeftMachineList *self, const WeftBranch *branch)
{
    g_autofree char *time = weft_format_duration(branch->total_ns);
    g_autofree char *share = weft_format_share((double)branch->total_ns / (double)MAX(self->total_ns, 1));
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    GtkWidget *label = weft_group_line_new(branch->label, branch->is_machine     ? "machine"
                                                          : branch->is_container ? "container"
                                                                                 : NULL);
    const char *name = gtk_label_get_text(GTK_LABEL(label));
    g_autofree char *tooltip = g_strdup_printf(
        branch->is_container ? _("The container %s really ran for %s") : _("%s really ran for %s"), name, time);
    GtkWidget *choice = g_object_new(GTK_TYPE_CHECK_BUTTON, "name", branch->test, "child", line, "focus-on-click",
                                     FALSE, "tooltip-text", tooltip, "margin-start", (int)branch->depth * INDENT, NULL);

    gtk_widget_set_hexpand(label, TRUE);
    gtk_box_append(GTK_BOX(line), label);
    gtk_box_append(GTK_BOX(line), g_object_new(GTK_TYPE_LABEL, "label", branch->total_ns > 0 ? share : "",
                                               "css-classes", (const char *[]){"detail", NULL}, NULL));
    gtk_accessible_update_property(GTK_ACCESSIBLE(choice), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    g_object_set_data_full(G_OBJECT(choice), TEST_KEY, g_strdup(branch->test), g_free);
    g_signal_connect_swapped(choice, "toggled", G_CALLBACK(on_toggled), self);
    return choice;
}

/* How many minor ones there are in a row, from @first on. */
static guint
count_minor(WeftMachineList *self, const WeftBranch *first)
{
    const GArray *hierarchy = weft_timeline_as_fused(self->listed)->hierarchy;
    const WeftBranch *end = first;

    while (end < &g_array_index(hierarchy, WeftBranch, hierarchy->len) && end->is_minor)
        end++;
    return (guint)(end - first);
}

static void
on_more(WeftMachineList *self, GtkWidget *button)
{
    const WeftBranch *first = g_object_get_data(G_OBJECT(button), BRANCH_KEY);

    for (guint i = count_minor(self, first); i > 0; i--)
        gtk_box_insert_child_after(self->branches, make_choice(self, first + i - 1), button);
    if (gtk_widget_is_focus(button))
        gtk_widget_grab_focus(gtk_widget_get_next_sibling(button));
    gtk_box_remove(self->branches, button);
    follow_filter(self);
}

static GtkWidget *
make_more(WeftMachineList *self, WeftBranch *first)
{
    guint count = count_minor(self, first);
    g_autofree char *text = g_strdup_printf(ngettext("%u more process", "%u more processes", count), count);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", weft_group_line_new(text, "detail"), "focus-on-click",
                                     FALSE, "margin-start", (int)first->depth * INDENT + CHECK_WIDTH, "css-classes",
                                     (const char *[]){"flat", NULL}, NULL);

    g_object_set_data(G_OBJECT(button), BRANCH_KEY, first);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_more), self);
    return button;
}

static void
list_branches(WeftMachineList *self, WeftTimeline *timeline)
{
    const WeftFusedTimeline *fused = weft_timeline_as_fused(timeline);

    weft_remove_children(self->branches);
    weft_free_in_background(g_steal_pointer(&self->listed), (GDestroyNotify)weft_timeline_unref);
    if (fused == NULL)
        return;
    self->listed = weft_timeline_ref(timeline);
    self->total_ns = 0;
    for (guint i = 0; i < fused->tenants->list->len; i++)
        self->total_ns += weft_tenants_get(fused->tenants, i)->total_ns;
    for (guint i = 0; i < fused->hierarchy->len; i++) {
        WeftBranch *branch = &g_array_index(fused->hierarchy, WeftBranch, i);

        if (!branch->is_minor)
            gtk_box_append(self->branches, make_choice(self, branch));
        else if (!branch[-1].is_minor)
            gtk_box_append(self->branches, make_more(self, branch));
    }
}

static void
update(WeftMachineList *self)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const WeftVerdict *verdict = weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TIMELINE, WEFT_FUSED_ID);
    gboolean shows = verdict != NULL && weft_document_shows(document, verdict);
    WeftTimeline *timeline = shows ? weft_viewpoint_find_timeline(self->viewpoint, WEFT_FUSED_ID) : NULL;
    gboolean has_vms =
        weft_analysis_count_results(&weft_vcpu_analysis, weft_viewpoint_get_scene(self->viewpoint)->experiment) > 0;

    if (timeline != self->listed)
        list_branches(self, timeline);
    gtk_widget_set_visible(GTK_WIDGET(self), timeline != NULL || has_vms);
    gtk_widget_set_visible(self->offer, !shows);
    gtk_widget_set_visible(self->buttons, timeline != NULL);
    follow_filter(self);
}

static void
on_change(WeftMachineList *self, guint changes)
{
    if ((changes & WEFT_CHANGE_FILTER) != 0)
        update(self);
}

static void
on_offer(WeftMachineList *self)
{
    weft_document_choose(weft_viewpoint_get_document(self->viewpoint), &weft_fused_output, TRUE);
}

static void
weft_machine_list_finalize(GObject *object)
{
    g_object_unref(WEFT_MACHINE_LIST(object)->viewpoint);
    g_clear_pointer(&WEFT_MACHINE_LIST(object)->listed, weft_timeline_unref);
    G_OBJECT_CLASS(weft_machine_list_parent_class)->finalize(object);
}

static void
weft_machine_list_class_init(WeftMachineListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_machine_list_finalize;
}

static GtkWidget *
add_button(GtkWidget *box, const char *label, const char *action)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "action-name", action, "focus-on-click", FALSE,
                                     "hexpand", TRUE, "css-classes", (const char *[]){"flat", NULL}, NULL);

    gtk_box_append(GTK_BOX(box), button);
    return button;
}

static void
weft_machine_list_init(WeftMachineList *self)
{
    self->group = weft_group_add(GTK_BOX(self), _("Machines"), TRUE);
    self->branches = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    self->buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    self->offer = add_button(GTK_WIDGET(self->group), _("Show Physical CPUs"), NULL);
    gtk_widget_set_halign(self->offer, GTK_ALIGN_START);
    gtk_widget_add_css_class(self->offer, "offer");
    gtk_widget_set_name(self->offer, "show-fused");
    g_signal_connect_swapped(self->offer, "clicked", G_CALLBACK(on_offer), self);
    add_button(self->buttons, _("Keep…"), "filter.list");
    add_button(self->buttons, _("Clear"), "filter.clear");
    gtk_box_append(self->group, self->buttons);
    gtk_box_append(self->group, GTK_WIDGET(self->branches));
}

GtkWidget *
weft_machine_list_new(WeftViewpoint *viewpoint)
{
    WeftMachineList *self = g_object_new(WEFT_TYPE_MACHINE_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "choices-changed", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
