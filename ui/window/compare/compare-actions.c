#include "compare-actions.h"

#include "chooser.h"
#include "compare-page.h"
#include "details.h"
#include "kept-comparison.h"
#include "path-actions.h"
#include "run-pane.h"
#include "run-prompt.h"

#include <glib/gi18n.h>

#define ACTIONS_KEY "weft-compare-actions"
#define PAGE_NAME "compare"

typedef struct {
    GtkWidget *workbench;
    WeftRunPair *pair;
    GtkPaned *runs;
    WeftDrawer *drawer;
    WeftJobQueue *searches;
    gboolean has_page;
} Actions;

static Actions *
get_actions(GObject *workbench)
{
    return g_object_get_data(workbench, ACTIONS_KEY);
}

static WeftViewpoint *
get_first(const Actions *self)
{
    return weft_run_pair_get_viewpoint(self->pair, WEFT_BEFORE);
}

/* A comparison that comes back leaves the drawer as the user had it. */
static void
show_page(const Actions *self)
{
    if (weft_kept_comparison_is_returning(GTK_WIDGET(self->runs))) {
        WeftKeeper *keeper = weft_document_get_keeper(weft_viewpoint_get_document(get_first(self)));

        if (g_str_equal(weft_node_get_text(weft_keeper_get_layout(keeper), "page", ""), PAGE_NAME))
            weft_drawer_show_page(self->drawer, PAGE_NAME);
        return;
    }
    weft_viewpoint_edit(get_first(self))->shows_drawer = TRUE;
    weft_viewpoint_commit(get_first(self));
    weft_drawer_show_page(self->drawer, PAGE_NAME);
}

static void
add_page(Actions *self, WeftViewpoint *other)
{
    GtkWidget *details = weft_details_new(other);

    self->has_page = TRUE;
    weft_path_actions_attach(details, other, NULL);
    weft_drawer_set_other_details(self->drawer, details);
    weft_drawer_add_page(self->drawer, weft_compare_page_new(self->pair), PAGE_NAME, _("Compare"));
    show_page(self);
}

static void
remove_widgets(Actions *self)
{
    gtk_widget_grab_focus(gtk_paned_get_start_child(self->runs));
    gtk_paned_set_end_child(self->runs, NULL);
    if (self->has_page) {
        weft_drawer_remove_page(self->drawer, PAGE_NAME);
        weft_drawer_set_other_details(self->drawer, NULL);
    }
    self->has_page = FALSE;
}

static void
on_pair_changed(GObject *workbench)
{
    Actions *self = get_actions(workbench);
    gboolean is_comparing = weft_run_pair_get_document(self->pair, WEFT_AFTER) != NULL;
    WeftViewpoint *other = weft_run_pair_get_viewpoint(self->pair, WEFT_AFTER);

    if (is_comparing && gtk_paned_get_end_child(self->runs) == NULL) {
        gtk_paned_set_end_child(self->runs, weft_run_pane_new(self->pair));
        gtk_paned_set_position(self->runs, (gtk_widget_get_height(GTK_WIDGET(self->runs)) - WEFT_RULER_HEIGHT) / 2);
    } else if (!is_comparing && gtk_paned_get_end_child(self->runs) != NULL) {
        remove_widgets(self);
    }
    if (other != NULL && !self->has_page)
        add_page(self, other);
}

static void
on_aligned(GObject *workbench)
{
    const Actions *self = get_actions(workbench);

    for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
        weft_viewpoint_show_path(weft_run_pair_get_viewpoint(self->pair, side),
                                 weft_run_pair_get_thread(self->pair, side), weft_run_pair_get_range(self->pair, side));
    show_page(self);
}

static void
on_turned(GObject *workbench)
{
    const Actions *self = get_actions(workbench);

    weft_drawer_show_other_details(self->drawer, weft_run_pair_get_current(self->pair) != get_first(self));
}

static void
on_first_entered(WeftRunPair *pair)
{
    weft_run_pair_turn_to(pair, WEFT_BEFORE);
}

static void
on_ask(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    const Actions *self = data;

    weft_run_prompt_show(self->searches, weft_viewpoint_get_document(get_first(self)));
}

static void
on_choose(G_GNUC_UNUSED GSimpleAction *action, GVariant *kind, gpointer data)
{
    gboolean wants_folder = g_str_equal(g_variant_get_string(kind, NULL), "folder");

    weft_chooser_show(((const Actions *)data)->workbench,
                      &(WeftChoice){_("Compare With"),
                                    wants_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN,
                                    "compare.open", TRUE});
}

static void
on_open(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    const Actions *self = data;
    g_auto(GStrv) paths = parameter != NULL ? g_variant_dup_bytestring_array(parameter, NULL) : NULL;

    weft_run_pair_open(self->pair, (const char *const *)paths);
    if (paths == NULL)
        weft_viewpoint_remark(get_first(self), _("Select a range above and another below"));
}

static void
on_align(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    weft_run_pair_align(((const Actions *)data)->pair);
}

static void
on_stop(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    weft_run_pair_close(((const Actions *)data)->pair);
}

static void
actions_free(gpointer data)
{
    Actions *self = data;

    weft_job_queue_free(self->searches);
    g_object_unref(self->pair);
    g_free(self);
}

void
weft_compare_actions_attach(GtkWidget *workbench, WeftRunPair *pair, GtkPaned *runs, WeftDrawer *drawer)
{
    static const GActionEntry entries[] = {
        {"with", on_ask},   {"choose", on_choose, "s"}, {"open", on_open, "aay"},
        {"range", on_open}, {"align", on_align},        {"stop", on_stop},
    };
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    GtkEventController *focus = gtk_event_controller_focus_new();
    Actions *self = g_new(Actions, 1);

    *self = (Actions){workbench, g_object_ref(pair), runs, drawer, weft_job_queue_new(G_OBJECT(workbench))};
    g_object_set_data_full(G_OBJECT(workbench), ACTIONS_KEY, self, actions_free);
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(workbench, "compare", G_ACTION_GROUP(actions));
    g_signal_connect_object(pair, "changed", G_CALLBACK(on_pair_changed), workbench, G_CONNECT_SWAPPED);
    g_signal_connect_object(pair, "aligned", G_CALLBACK(on_aligned), workbench, G_CONNECT_SWAPPED);
    g_signal_connect_object(pair, "turned", G_CALLBACK(on_turned), workbench, G_CONNECT_SWAPPED);
    g_signal_connect_object(focus, "enter", G_CALLBACK(on_first_entered), pair, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(gtk_paned_get_start_child(runs), focus);
    weft_kept_comparison_attach(GTK_WIDGET(runs), pair);
}
