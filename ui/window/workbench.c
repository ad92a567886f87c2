#include "workbench.h"

#include "access/key-actions.h"
#include "clocks/clock-offer.h"
#include "clocks/event-pairing.h"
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
#include "text.h"
#include "time-area.h"
#include "toolkit.h"
#include "workspace/arrangement.h"
#include "workspace/drawer-height.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define GROWN_DRAWER_SHARE 0.45

struct _WeftWorkbench {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftRunPair *pair;
    GtkWidget *time_area;
    GtkWidget *drawer;
    WeftRemark *remark;
    WeftInquiry *inquiry;
    WeftEventPairing pairing;
    char *dismissed_text; /* of the banner */
    gboolean are_warnings_dismissed;

    GtkWidget *banner;
    GtkLabel *banner_text;
    GtkButton *banner_button;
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
show_banner(WeftWorkbench *self, const char *text, const char *button, const char *action, GVariant *target)
{
    g_autofree char *printable = weft_text_dup_printable(text);

    gtk_label_set_text(self->banner_text, printable);
    weft_widget_set_tooltip(GTK_WIDGET(self->banner_text), printable);
    gtk_button_set_label(self->banner_button, button);

    /* A button that lets go of its action also forgets a click that has begun. */
    if (g_strcmp0(action, gtk_actionable_get_action_name(GTK_ACTIONABLE(self->banner_button))) != 0)
        gtk_actionable_set_action_name(GTK_ACTIONABLE(self->banner_button), NULL);
    gtk_actionable_set_action_target_value(GTK_ACTIONABLE(self->banner_button), target);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->banner_button), action);
    gtk_widget_set_visible(self->banner, g_strcmp0(printable, self->dismissed_text) != 0);
}

/* Returns whether a file that is switched on has errors. One in hand goes before the others. */
static gboolean
warn_of_broken_file(WeftWorkbench *self, WeftLibrary *library)
{
    const WeftShelf *shelf = weft_library_get_shelf(library);
    const WeftXmlSource *broken = NULL;

    for (guint i = 0; shelf != NULL && i < shelf->sources->len; i++) {
        const WeftXmlSource *source = &g_array_index(shelf->sources, WeftXmlSource, i);

        if (source->is_enabled && weft_shelf_find_error(shelf, source) != NULL &&
            (broken == NULL || weft_library_has_in_hand(library, source->path)))
            broken = source;
    }
    if (broken == NULL)
        return FALSE;

    const WeftXmlDiagnostic *error = weft_shelf_find_error(shelf, broken);
    g_autofree char *name = g_path_get_basename(broken->path);
    g_autofree char *cause = weft_diagnostic_dup_sentence(error);
    g_autofree char *text = g_strdup_printf(broken->last_good != NULL && broken->last_good != broken->file
                                                ? _("%s has errors; its last good version is shown. %s")
                                                : _("%s has errors. %s"),
                                            name, cause);

    show_banner(self, text, _("Edit"), "win.edit-analysis",
                g_variant_new("(^ayuu)", broken->path, error->place.line, error->place.column));
    return gtk_widget_get_visible(self->banner);
}

static void
warn_of_early_end(WeftWorkbench *self, const GError *error, gboolean is_read)
{
    gboolean is_cancelled = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_autofree char *text =
        !is_cancelled
            ? g_strdup_printf(is_read ? _("The analyses could not be run again: %s") : _("Reading stopped early: %s"),
                              error->message)
        : is_read ? g_strdup(_("The analyses were stopped. The views show their earlier results."))
                  : g_strdup(_("Reading was cancelled. The shaded part is missing from all views and tables."));

    show_banner(self, text, is_read ? _("Run Again") : _("Read Again"), is_read ? "workbench.run-again" : "win.reload",
                NULL);
}

/* Returns whether there is anything to say that has not been dismissed. */
static gboolean
warn_of_workspace(WeftWorkbench *self, WeftDocument *document)
{
    const char *trouble = weft_keeper_get_trouble(weft_document_get_keeper(document));
    const char *lost = weft_document_get_lost_files(document)[0];
    g_autofree char *text = NULL;

    if (trouble != NULL) {
        text = g_strdup_printf(_("Bookmarks and layout are not being saved: %s"), trouble);
        show_banner(self, text, _("Save As…"), "workspace.save-as", NULL);
    } else if (lost != NULL) {
        text = g_strdup_printf(_("The workspace’s analysis %s is not there, and is left out."), lost);
        show_banner(self, text, _("Add Analyses…"), "win.add-analysis", NULL);
    }
    return text != NULL && gtk_widget_get_visible(self->banner);
}

/* Likewise. */
static gboolean
offer_clocks(WeftWorkbench *self, WeftDocument *document)
{
    WeftClockOffer offer = weft_clock_offer_make(document);
    g_autofree char *text = offer.text;

    if (text != NULL)
        show_banner(self, text, offer.button, offer.action, NULL);
    return text != NULL && gtk_widget_get_visible(self->banner);
}

static void
add_warnings_of(const WeftAnalysis *analysis, const WeftExperiment *experiment, GPtrArray *warnings)
{
    for (guint i = 0; analysis->add_warnings != NULL && i < weft_analysis_count_parts(analysis, experiment); i++) {
        const WeftResults *results = weft_experiment_get_results(experiment, analysis, i);

        if (results != NULL)
            analysis->add_warnings(analysis, results, warnings);
    }
}

/* Of the analyses that only fill in a few columns of a table that was asked for. They are left to the summary. */
static GPtrArray *
dup_side_warnings(const WeftEdition *edition)
{
    g_autoptr(GPtrArray) central = g_ptr_array_new();
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < edition->verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(edition->verdicts, WeftVerdict, i);
        WeftOutput output = *verdict->output;

        if (!verdict->is_loaded)
            continue;
        weft_output_add_analyses(&output, all);
        if (output.kind == WEFT_OUTPUT_TABLE && output.is_on_request && output.analyses != NULL)
            output.helpers = NULL;
        weft_output_add_analyses(&output, central);
    }
    for (guint i = 0; i < all->len; i++) {
        if (!g_ptr_array_find(central, all->pdata[i], NULL))
            add_warnings_of(all->pdata[i], edition->scene->experiment, warnings);
    }
    return warnings;
}

static gboolean
is_end_of(gconstpointer end, gconstpointer text)
{
    return g_str_has_suffix(text, end);
}

/* The first that deserves the banner, or NULL. */
static const char *
choose_warning(WeftDocument *document, const char *const *warnings)
{
    if (*warnings == NULL || weft_document_get_ready_time(document) != G_MAXINT64)
        return *warnings;

    g_autoptr(GPtrArray) aside = dup_side_warnings(weft_document_get_edition(document));

    while (*warnings != NULL && g_ptr_array_find_with_equal_func(aside, *warnings, is_end_of, NULL))
        warnings++;
    return *warnings;
}

static void
update_banner(WeftWorkbench *self)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const GError *error = weft_document_is_updating(document) ? NULL : weft_document_get_error(document);
    const char *const *warnings = weft_experiment_get_warnings(weft_document_get_scene(document)->experiment);
    guint n_warnings = g_strv_length((char **)warnings);
    const char *warning = self->are_warnings_dismissed ? NULL : choose_warning(document, warnings);

    if (self->pairing.step != WEFT_PAIRING_IDLE) {
        WeftClockOffer prompt = weft_event_pairing_make_prompt(&self->pairing, self->viewpoint);
        g_autofree char *text = prompt.text;

        g_clear_pointer(&self->dismissed_text, g_free);
        show_banner(self, text, prompt.button, prompt.action, NULL);
    } else if (error != NULL) {
        warn_of_early_end(self, error, weft_document_get_ready_time(document) == G_MAXINT64);
    } else if (warn_of_broken_file(self, weft_document_get_library(document)) || warn_of_workspace(self, document) ||
               offer_clocks(self, document)) {
        return;
    } else if (warning != NULL) {
        g_autofree char *text =
            n_warnings > 1 ? g_strdup_printf(_("Show All %u"), n_warnings) : g_strdup(_("Show Summary"));

        show_banner(self, warning, text, "workbench.show-summary", NULL);
    } else {
        gtk_widget_hide(self->banner);
    }
}

static void
on_dismiss(WeftWorkbench *self)
{
    const char *action = gtk_actionable_get_action_name(GTK_ACTIONABLE(self->banner_button));
    gboolean declines_clocks = self->pairing.step == WEFT_PAIRING_IDLE && weft_clock_offer_has_action(action);

    self->are_warnings_dismissed |= g_str_equal(action, "workbench.show-summary");
    self->pairing.step = WEFT_PAIRING_IDLE;
    g_free(self->dismissed_text);
    self->dismissed_text = g_strdup(gtk_label_get_text(self->banner_text));
    gtk_widget_hide(self->banner);
    if (declines_clocks) {
        weft_clock_offer_decline(weft_viewpoint_get_document(self->viewpoint));
        update_banner(self);
    }
}

static void
on_align_events(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftWorkbench *self = WEFT_WORKBENCH(widget);

    weft_event_pairing_advance(&self->pairing, self->viewpoint, widget);
    update_banner(self);
}

static void
on_change(WeftWorkbench *self, guint changes)
{
    gboolean shows_drawer = weft_viewpoint_get_state(self->viewpoint)->shows_drawer;

    if ((changes & WEFT_CHANGE_SCENE) != 0)
        update_banner(self);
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

    g_object_unref(self->inquiry);
    g_object_unref(self->pair);
    g_free(self->dismissed_text);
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
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, banner);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, banner_text);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, banner_button);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, overlay);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, paned);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, runs);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, columns);
    gtk_widget_class_bind_template_callback(widget_class, on_dismiss);
    gtk_widget_class_install_action(widget_class, "workbench.grow-drawer", "i", on_grow_drawer);
    gtk_widget_class_install_action(widget_class, "workbench.show-output", "(us)", on_show_output);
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

GtkWidget *
weft_workbench_new(WeftViewpoint *viewpoint)
{
    WeftWorkbench *self = g_object_new(WEFT_TYPE_WORKBENCH, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->time_area = weft_time_area_new(viewpoint);
    self->drawer = weft_scrap_mark_part(weft_drawer_new(viewpoint));
    self->pair = weft_run_pair_new(viewpoint);
    gtk_paned_set_start_child(self->runs, self->time_area);
    gtk_paned_set_end_child(self->paned, self->drawer);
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
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "progress", G_CALLBACK(update_banner), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_document_get_library(weft_viewpoint_get_document(viewpoint)), "changed",
                            G_CALLBACK(update_banner), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_document_get_keeper(weft_viewpoint_get_document(viewpoint)), "changed",
                            G_CALLBACK(update_banner), self, G_CONNECT_SWAPPED);
    gtk_box_prepend(self->columns, weft_scrap_mark_part(weft_sidebar_new(viewpoint)));
    self->inquiry = weft_inquiry_new(viewpoint);
    g_signal_connect_object(self->remark, "cancelled", G_CALLBACK(weft_inquiry_cancel), self->inquiry,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->inquiry, "slow", G_CALLBACK(on_inquiry_slow), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->inquiry, "ended", G_CALLBACK(on_inquiry_ended), self, G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}

WeftRunPair *
weft_workbench_get_pair(WeftWorkbench *self)
{
    return self->pair;
}
