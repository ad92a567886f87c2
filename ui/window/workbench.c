#include "workbench.h"

#include "access/key-actions.h"
#include "banner.h"
#include "cluster/cluster-actions.h"
#include "commands.h"
#include "compare/compare-actions.h"
#include "drawer.h"
#include "export/export-actions.h"
#include "findings/findings.h"
#include "held-keys.h"
#include "inquiry.h"
#include "live/live-bar.h"
#include "navigation/filter-bar.h"
#include "navigation/time-prompt.h"
#include "path-actions.h"
#include "remark.h"
#include "scrap.h"
#include "sidebar/sidebar.h"
#include "status-bar.h"
#include "symbol-banner.h"
#include "tasks/task-actions.h"
#include "time-area.h"
#include "workspace/arrangement.h"
#include "workspace/drawer-height.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define GROWN_DRAWER_SHARE 0.45

struct _WeftWorkbench {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftRunPair *pair;
    GtkWidget *banner;
    GtkWidget *time_area;
    GtkWidget *drawer;
    WeftRemark *remark;
    WeftInquiry *inquiry;

    GtkOverlay *overlay;
    GtkBox *columns;
    GtkPaned *paned;
    GtkPaned *runs;
};

G_DEFINE_FINAL_TYPE(WeftWorkbench, weft_workbench, GTK_TYPE_BOX)

/* By the pixels that a page asks for, as far as that leaves the views enough. */
static void
on_grow_drawer(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    GtkPaned *paned = WEFT_WORKBENCH(widget)->paned;
    int position = gtk_paned_get_position(paned);
    int least = (int)(gtk_widget_get_height(GTK_WIDGET(paned)) * (1 - GROWN_DRAWER_SHARE));

    if (position > least)
        gtk_paned_set_position(paned, MAX(position - g_variant_get_int32(parameter), least));
}

static void
on_align_events(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_banner_pair_events(WEFT_BANNER(WEFT_WORKBENCH(widget)->banner));
}

static void
on_change(WeftWorkbench *self, G_GNUC_UNUSED guint changes)
{
    gboolean shows_drawer = weft_viewpoint_get_state(self->viewpoint)->shows_drawer;

    if (!shows_drawer && gtk_widget_get_focus_child(self->drawer) != NULL)
        gtk_widget_grab_focus(self->time_area);
    gtk_widget_set_visible(self->drawer, shows_drawer);
}

static WeftDrawer *
open_drawer(WeftWorkbench *self)
{
    weft_viewpoint_edit(self->viewpoint)->shows_drawer = TRUE;
    weft_viewpoint_commit(self->viewpoint);
    return WEFT_DRAWER(self->drawer);
}

static void
on_show_output(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *target)
{
    WeftWorkbench *self = WEFT_WORKBENCH(widget);
    guint kind;
    const char *id;

    g_variant_get(target, "(u&s)", &kind, &id);

    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        WeftViewpoint *viewpoint = weft_run_pair_get_viewpoint(self->pair, side);
        const WeftVerdict *verdict = viewpoint != NULL ? weft_viewpoint_find_verdict(viewpoint, kind, id) : NULL;

        if (verdict != NULL && weft_output_is_section(verdict->output))
            weft_arrangement_reveal(weft_viewpoint_get_document(viewpoint), verdict);
        else if (verdict != NULL && side == WEFT_BEFORE)
            weft_drawer_present(open_drawer(self), verdict->output, TRUE);
    }
}

static void
on_offer_table(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *id)
{
    weft_drawer_offer_table(WEFT_DRAWER(WEFT_WORKBENCH(widget)->drawer), g_variant_get_string(id, NULL));
}

static void
on_show_summary(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_drawer_show_page(open_drawer(WEFT_WORKBENCH(widget)), "summary");
}

static void
on_show_console(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_drawer_show_page(open_drawer(WEFT_WORKBENCH(widget)), "sql");
}

static void
on_show_findings(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_drawer_present(open_drawer(WEFT_WORKBENCH(widget)), &weft_findings_output, TRUE);
}

static void
on_run_again(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_document_update(weft_viewpoint_get_document(WEFT_WORKBENCH(widget)->viewpoint));
}

static void
on_why(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftWorkbench *self = WEFT_WORKBENCH(widget);

    if (weft_run_pair_get_current(self->pair) == self->viewpoint)
        weft_inquiry_start(self->inquiry);
    else
        weft_viewpoint_remark(self->viewpoint, _("That can only be asked of the upper run"));
}

static void
on_ask_for_time(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftWorkbench *self = WEFT_WORKBENCH(widget);
    WeftViewpoint *current = weft_run_pair_get_current(self->pair);

    /* The answer goes to the run that has the focus. */
    if (current != self->viewpoint)
        gtk_widget_grab_focus(widget);
    weft_time_prompt_show(widget, current);
}

static void
on_inquiry_slow(WeftWorkbench *self)
{
    weft_remark_hold(self->remark, _("Replaying the trace up to that state…"));
}

static void
on_inquiry_ended(WeftWorkbench *self, const WeftCause *cause)
{
    weft_remark_release(self->remark);
    if (cause != NULL)
        weft_drawer_show_page(open_drawer(self), "events");
    if (cause != NULL && cause->file != NULL)
        gtk_widget_activate_action(GTK_WIDGET(self), "win.show-analysis", "(^ayuu)", cause->file, cause->line,
                                   cause->column);
}

static gboolean
weft_workbench_grab_focus(GtkWidget *widget)
{
    WeftWorkbench *self = WEFT_WORKBENCH(widget);

    return gtk_widget_grab_focus(weft_run_pair_get_current(self->pair) == self->viewpoint
                                     ? self->time_area
                                     : gtk_paned_get_end_child(self->runs));
}

static void
on_focus_timeline(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    gtk_widget_grab_focus(widget);
}

static void
weft_workbench_finalize(GObject *object)
{
    WeftWorkbench *self = WEFT_WORKBENCH(object);

    g_clear_object(&self->inquiry);
    g_object_unref(self->pair);
    g_object_unref(self->viewpoint);
    G_OBJECT_CLASS(weft_workbench_parent_class)->finalize(object);
}

static void
weft_workbench_class_init(WeftWorkbenchClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_workbench_finalize;
    widget_class->grab_focus = weft_workbench_grab_focus;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/workbench.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, overlay);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, paned);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, runs);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, columns);
    gtk_widget_class_install_action(widget_class, "workbench.grow-drawer", "i", on_grow_drawer);
    gtk_widget_class_install_action(widget_class, "workbench.show-output", "(us)", on_show_output);
    gtk_widget_class_install_action(widget_class, "workbench.offer-table", "s", on_offer_table);
    gtk_widget_class_install_action(widget_class, "workbench.show-findings", NULL, on_show_findings);
    gtk_widget_class_install_action(widget_class, "workbench.show-summary", NULL, on_show_summary);
    gtk_widget_class_install_action(widget_class, "workbench.show-sql", NULL, on_show_console);
    gtk_widget_class_install_action(widget_class, "workbench.focus-timeline", NULL, on_focus_timeline);
    gtk_widget_class_install_action(widget_class, "workbench.go-to-time", NULL, on_ask_for_time);
    gtk_widget_class_install_action(widget_class, "workbench.why", NULL, on_why);
    gtk_widget_class_install_action(widget_class, "workbench.run-again", NULL, on_run_again);
    gtk_widget_class_install_action(widget_class, "workbench.align-events", NULL, on_align_events);
    weft_commands_bind(widget_class, 0);
}

static void
weft_workbench_init(WeftWorkbench *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

WeftWorkbench *
weft_workbench_new(WeftViewpoint *viewpoint)
{
    WeftWorkbench *self = g_object_new(WEFT_TYPE_WORKBENCH, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->banner = weft_banner_new(viewpoint);
    self->time_area = weft_time_area_new(viewpoint);
    self->pair = weft_run_pair_new(viewpoint);
    gtk_box_prepend(GTK_BOX(self), self->banner);
    gtk_paned_set_start_child(self->runs, self->time_area);
    return self;
}

static void
complete(WeftWorkbench *self)
{
    WeftViewpoint *viewpoint = self->viewpoint;

    gtk_box_insert_child_after(GTK_BOX(self), weft_filter_bar_new(viewpoint, GTK_WIDGET(self)), self->banner);
    weft_drawer_height_attach(self->paned, viewpoint);
    weft_time_area_lend_actions(WEFT_TIME_AREA(self->time_area), viewpoint, GTK_WIDGET(self));
    gtk_box_append(GTK_BOX(self), weft_status_bar_new(viewpoint));
    gtk_box_append(GTK_BOX(gtk_widget_get_last_child(GTK_WIDGET(self))),
                   weft_live_bar_new(viewpoint, GTK_WIDGET(self)));
    gtk_box_insert_child_after(GTK_BOX(self), weft_symbol_banner_new(weft_viewpoint_get_document(viewpoint)),
                               self->banner);
    weft_held_keys_attach(GTK_WIDGET(self), viewpoint);
    weft_key_actions_attach(GTK_WIDGET(self), viewpoint);
    weft_path_actions_attach(GTK_WIDGET(self), viewpoint, self->drawer);
    weft_task_actions_attach(GTK_WIDGET(self), viewpoint, self->drawer);
    weft_cluster_actions_attach(GTK_WIDGET(self), viewpoint, self->drawer);
    weft_compare_actions_attach(GTK_WIDGET(self), self->pair, self->runs, WEFT_DRAWER(self->drawer));
    weft_export_actions_attach(GTK_BOX(self), viewpoint);
    self->remark = weft_remark_new(self->overlay);
    g_signal_connect_object(viewpoint, "remark", G_CALLBACK(weft_remark_say), self->remark, G_CONNECT_SWAPPED);
    gtk_box_prepend(self->columns, weft_scrap_mark_part(weft_sidebar_new(viewpoint)));
    self->inquiry = weft_inquiry_new(viewpoint);
    g_signal_connect_object(self->remark, "cancelled", G_CALLBACK(weft_inquiry_cancel), self->inquiry,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->inquiry, "slow", G_CALLBACK(on_inquiry_slow), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->inquiry, "ended", G_CALLBACK(on_inquiry_ended), self, G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
}

gboolean
weft_workbench_build_on(WeftWorkbench *self)
{
    if (self->inquiry != NULL)
        return FALSE;
    if (self->drawer != NULL) {
        complete(self);
    } else {
        self->drawer = weft_scrap_mark_part(weft_drawer_new(self->viewpoint));
        gtk_paned_set_end_child(self->paned, self->drawer);
    }
    return TRUE;
}

WeftRunPair *
weft_workbench_get_pair(WeftWorkbench *self)
{
    return self->pair;
}
