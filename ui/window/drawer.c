#include "drawer.h"

#include "catalog.h"
#include "details.h"
#include "events-page.h"
#include "findings/findings-page.h"
#include "findings/findings.h"
#include "flames/flame-page.h"
#include "scrap.h"
#include "segments-page.h"
#include "sql/sql-page.h"
#include "summary-page.h"
#include "table-page.h"
#include "tabs.h"
#include "text.h"
#include "turns.h"
#include "units.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define DETAILS_WIDTH 340
#define TAB_SCROLL_STEP 60
#define KIND_KEY "weft-kind"
#define ID_KEY "weft-id"

struct _WeftDrawer {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GtkPaned *paned;
    GtkStack *pages;
    GtkCheckButton *scope;
    GtkWidget *tabs;
    GtkAdjustment *tab_scroll;
    GtkMenuButton *more;
    GtkWidget *summary;
    GtkStack *details; /* its own, and while runs are compared those of the other */
    GPtrArray *tables; /* the pages between the events and the summary: bins, empty until they first show */
    gboolean is_arranging;
    const char *asked_page, *asked_facet; /* interned: what was asked for, until it has loaded; or NULL */
    gboolean is_focus_asked;
    gboolean owes_page; /* the workspace's, which may be yet to load */
};

G_DEFINE_FINAL_TYPE(WeftDrawer, weft_drawer, GTK_TYPE_BOX)

static gboolean
is_findings(GtkWidget *page)
{
    return g_strcmp0(g_object_get_data(G_OBJECT(page), ID_KEY), WEFT_FINDINGS_ID) == 0;
}

static void
update_scope(WeftDrawer *self)
{
    GtkWidget *page = gtk_stack_get_visible_child(self->pages);

    if (self->viewpoint == NULL)
        return;

    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    g_autofree char *duration = weft_format_duration(weft_range_length(model->selection));
    g_autofree char *label = g_strdup_printf(_("Only the selected %s"), duration);

    gtk_check_button_set_label(self->scope, label);
    gtk_widget_set_visible(GTK_WIDGET(self->scope),
                           ((ADW_IS_BIN(page) && !is_findings(page)) || WEFT_IS_SQL_PAGE(page)) &&
                               weft_view_model_has_range(model));
}

static void
reveal_tab(WeftDrawer *self)
{
    double x, y;

    for (GtkWidget *tab = self->viewpoint != NULL ? gtk_widget_get_first_child(self->tabs) : NULL; tab != NULL;
         tab = gtk_widget_get_next_sibling(tab)) {
        if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(tab)) &&
            gtk_widget_translate_coordinates(tab, self->tabs, 0, 0, &x, &y))
            gtk_adjustment_clamp_page(self->tab_scroll, x - TAB_SCROLL_STEP,
                                      x + gtk_widget_get_width(tab) + TAB_SCROLL_STEP);
    }
}

static gboolean
on_tabs_scrolled(WeftDrawer *self, double dx, double dy)
{
    gtk_adjustment_set_value(self->tab_scroll,
                             gtk_adjustment_get_value(self->tab_scroll) + (dx + dy) * TAB_SCROLL_STEP);
    return TRUE;
}

static gboolean
reveal_tab_later(GtkWidget *widget, G_GNUC_UNUSED GdkFrameClock *clock, G_GNUC_UNUSED gpointer data)
{
    reveal_tab(WEFT_DRAWER(widget));
    return G_SOURCE_REMOVE;
}

static WeftKeeper *
get_keeper(WeftDrawer *self)
{
    return weft_document_get_keeper(weft_viewpoint_get_document(self->viewpoint));
}

static void
keep_page(WeftDrawer *self)
{
    if (self->viewpoint == NULL || self->is_arranging)
        return;
    self->owes_page = FALSE;
    weft_node_set_text(weft_keeper_edit_layout(get_keeper(self)), "page",
                       gtk_stack_get_visible_child_name(self->pages));
}

/* Without a kernel trace the events are few and say little, so the first table is the better start. */
static GtkWidget *
find_owed_page(WeftDrawer *self, GtkWidget *first_analysed)
{
    const char *name = weft_node_get_text(weft_keeper_get_layout(get_keeper(self)), "page", NULL);

    if (name != NULL)
        return gtk_stack_get_child_by_name(self->pages, name);

    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);

    /* The end of a live session is no time to take away the page that was being watched. */
    if (weft_document_is_loading(document) || weft_live_set_get_status(weft_document_get_live(document)).n_sessions > 0)
        return NULL;
    return weft_scene_get_thread_view(weft_viewpoint_get_scene(self->viewpoint)) == NULL ? first_analysed : NULL;
}

/* They come to the front unless the user has chosen a page, or is at work in the drawer. */
static void
on_found(WeftDrawer *self, GtkWidget *findings)
{
    if (self->viewpoint == NULL || gtk_widget_get_focus_child(GTK_WIDGET(self)) != NULL ||
        weft_node_get_text(weft_keeper_get_layout(get_keeper(self)), "page", NULL) != NULL)
        return;
    self->is_arranging = TRUE;
    gtk_stack_set_visible_child(self->pages, gtk_widget_get_parent(findings));
    self->is_arranging = FALSE;
}

static void
fill_page(WeftDrawer *self, AdwBin *page)
{
    const WeftVerdict *verdict =
        weft_viewpoint_find_verdict(self->viewpoint, GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(page), KIND_KEY)),
                                    g_object_get_data(G_OBJECT(page), ID_KEY));

    if (adw_bin_get_child(page) != NULL || verdict == NULL)
        return;

    const WeftOutput *output = verdict->output;

    if (is_findings(GTK_WIDGET(page))) {
        adw_bin_set_child(page, weft_findings_page_new(self->viewpoint));
        g_signal_connect_object(adw_bin_get_child(page), "found", G_CALLBACK(on_found), self, G_CONNECT_SWAPPED);
        return;
    }
    adw_bin_set_child(page, output->kind == WEFT_OUTPUT_FLAME_GRAPH ? weft_flame_page_new(self->viewpoint, output)
                            : output->family != NULL                ? weft_segments_page_new(self->viewpoint, output)
                                                                    : weft_table_page_new(self->viewpoint, output));
}

static gboolean
fill_front_page(WeftDrawer *self)
{
    if (ADW_IS_BIN(gtk_stack_get_visible_child(self->pages)))
        fill_page(self, ADW_BIN(gtk_stack_get_visible_child(self->pages)));
    return G_SOURCE_REMOVE;
}

/* A load that brings a page to the front has done enough for one turn. The tab is only marked after this. */
static void
on_page_changed(WeftDrawer *self)
{
    if (self->viewpoint == NULL)
        return;
    if (self->is_arranging)
        weft_take_turn(G_PRIORITY_DEFAULT, G_CALLBACK(fill_front_page), G_OBJECT(self));
    else
        fill_front_page(self);
    update_scope(self);
    gtk_widget_add_tick_callback(GTK_WIDGET(self), reveal_tab_later, NULL, NULL);
}

static void
on_show_page(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    gtk_stack_set_visible_child_name(WEFT_DRAWER(widget)->pages, g_variant_get_string(parameter, NULL));
}

static void
add_item(GMenu *menu, const char *title, const char *action)
{
    g_autoptr(GString) label = g_string_new(title);

    g_string_replace(label, "_", "__", 0);
    g_menu_append(menu, label->str, action);
}

static int
compare_titles(gconstpointer a, gconstpointer b)
{
    return g_utf8_collate(_((*(const WeftOutput *const *)a)->title), _((*(const WeftOutput *const *)b)->title));
}

/* On a small screen the sidebar is closed, and nothing else would tell of them. */
static GMenuModel *
list_closed_pages(WeftDrawer *self)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const GArray *verdicts = weft_document_get_edition(document)->verdicts;
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();
    GMenu *menu = g_menu_new();

    for (guint i = 0; i < verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(verdicts, WeftVerdict, i);

        if (weft_output_is_page(verdict->output) && verdict->state != WEFT_OUTPUT_IS_UNAVAILABLE &&
            !weft_document_shows(document, verdict))
            g_ptr_array_add(outputs, (gpointer)verdict->output);
    }
    g_ptr_array_sort(outputs, compare_titles);
    for (guint i = 0; i < outputs->len; i++) {
        const WeftOutput *output = outputs->pdata[i];
        g_autofree char *title = weft_text_dup_printable(_(output->title));
        g_autoptr(GVariant) target = g_variant_ref_sink(g_variant_new("(us)", output->kind, output->id));
        g_autofree char *action = g_action_print_detailed_name("workbench.show-output", target);

        add_item(menu, title, action);
    }
    return G_MENU_MODEL(menu);
}

static void
list_pages(GtkMenuButton *button, gpointer data)
{
    g_autoptr(GMenu) menu = g_menu_new();
    g_autoptr(GMenuModel) closed = list_closed_pages(data);

    for (GtkWidget *tab = gtk_widget_get_first_child(WEFT_DRAWER(data)->tabs); tab != NULL;
         tab = gtk_widget_get_next_sibling(tab)) {
        GtkStackPage *page = weft_tab_get_page(tab);
        g_autofree char *action = g_strconcat("drawer.show-page::", gtk_stack_page_get_name(page), NULL);

        add_item(menu, gtk_stack_page_get_title(page), action);
    }
    if (g_menu_model_get_n_items(closed) > 0)
        g_menu_append_submenu(menu, _("More Tables"), closed);
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

/* A table's id may be anything, even "events". */
static char *
dup_page_name(const WeftOutput *output)
{
    const char *kind = output->kind == WEFT_OUTPUT_FLAME_GRAPH ? "flames " : "table ";

    return g_strconcat(output->family != NULL ? "family " : kind, output->id, NULL);
}

/* Returns its page, which is made if there is none. */
static GtkWidget *
keep_table(WeftDrawer *self, const WeftOutput *output)
{
    g_autofree char *name = dup_page_name(output);
    g_autofree char *title = weft_text_dup_printable(_(output->title));
    GtkWidget *page = gtk_stack_get_child_by_name(self->pages, name);

    if (page == NULL) {
        page = weft_scrap_mark_part(adw_bin_new());
        g_object_set_data(G_OBJECT(page), KIND_KEY, GUINT_TO_POINTER(output->kind));
        g_object_set_data_full(G_OBJECT(page), ID_KEY, g_strdup(output->id), g_free);
        gtk_stack_add_titled(self->pages, page, name, title);
    }
    if (!g_str_equal(gtk_stack_page_get_title(gtk_stack_get_page(self->pages, page)), title))
        gtk_stack_page_set_title(gtk_stack_get_page(self->pages, page), title);
    return page;
}

/* A new page of a file in hand comes to the front, since that is what its author waits for. */
static void
update_tables(WeftDrawer *self)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const GArray *verdicts = weft_document_get_edition(document)->verdicts;
    g_autoptr(GPtrArray) old = g_steal_pointer(&self->tables);
    GtkWidget *front = NULL, *first_analysed = NULL;

    self->is_arranging = TRUE;
    self->tables = g_ptr_array_new();
    for (guint i = 0; i < verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(verdicts, WeftVerdict, i);

        if (!weft_output_is_page(verdict->output) || !weft_document_shows(document, verdict) ||
            (!verdict->is_loaded && !g_str_equal(verdict->output->id, WEFT_FINDINGS_ID)))
            continue;

        GtkWidget *page = keep_table(self, verdict->output);

        g_ptr_array_add(self->tables, page);
        if (first_analysed == NULL && verdict->output->analyses != NULL && verdict->reason == NULL)
            first_analysed = page;
        if (g_ptr_array_remove(old, page))
            continue;
        if (front == NULL && ((verdict->output->is_on_request && !self->owes_page) ||
                              weft_library_has_in_hand(weft_document_get_library(document), verdict->file)))
            front = page;
    }
    for (guint i = 0; i < old->len; i++) {
        if (gtk_stack_get_visible_child(self->pages) == old->pdata[i])
            gtk_stack_set_visible_child_name(self->pages, "events");
        gtk_stack_remove(self->pages, old->pdata[i]);
    }
    if (front == NULL && self->owes_page)
        front = find_owed_page(self, first_analysed);
    if (front != NULL)
        gtk_stack_set_visible_child(self->pages, front);
    self->is_arranging = FALSE;
    if (front != NULL && !self->owes_page)
        keep_page(self);
    self->owes_page &= front == NULL && weft_document_is_loading(document);
}

static void
present_asked(WeftDrawer *self)
{
    GtkWidget *page = self->asked_page != NULL ? gtk_stack_get_child_by_name(self->pages, self->asked_page) : NULL;

    if (page == NULL)
        return;
    self->asked_page = NULL;
    gtk_stack_set_visible_child(self->pages, page);
    fill_page(self, ADW_BIN(page));

    GtkWidget *content = adw_bin_get_child(ADW_BIN(page));

    if (WEFT_IS_SEGMENTS_PAGE(content))
        weft_segments_page_show_facet(WEFT_SEGMENTS_PAGE(content), self->asked_facet);
    if (content != NULL && self->is_focus_asked)
        gtk_widget_grab_focus(content);
}

void
weft_drawer_present(WeftDrawer *self, const WeftOutput *output, gboolean takes_focus)
{
    const WeftCatalog *catalog = weft_experiment_get_catalog(weft_viewpoint_get_scene(self->viewpoint)->experiment);
    const WeftOutput *head = weft_output_is_page(output) ? output : weft_catalog_find_table(catalog, output->family);
    g_autofree char *name = dup_page_name(head);

    self->asked_page = g_intern_string(name);
    self->is_focus_asked = takes_focus;
    self->asked_facet = g_intern_string(output->id);
    weft_document_choose(weft_viewpoint_get_document(self->viewpoint), head, TRUE);
    present_asked(self);
}

void
weft_drawer_offer_table(WeftDrawer *self, const char *id)
{
    const WeftVerdict *verdict = weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TABLE, id);
    g_autofree char *name = verdict != NULL ? dup_page_name(verdict->output) : NULL;
    GtkWidget *page = name != NULL ? gtk_stack_get_child_by_name(self->pages, name) : NULL;
    GtkWidget *front = gtk_stack_get_visible_child(self->pages);

    if (page != NULL && (is_findings(front) || front == self->summary ||
                         weft_node_get(weft_keeper_get_layout(get_keeper(self)), "page") == NULL))
        gtk_stack_set_visible_child(self->pages, page);
}

static void
on_choice(WeftDrawer *self, const WeftOutput *output)
{
    g_autofree char *name = dup_page_name(output);

    update_tables(self);
    if (weft_output_is_page(output) && gtk_stack_get_child_by_name(self->pages, name) != NULL)
        gtk_stack_set_visible_child_name(self->pages, name);
}

static void
on_change(WeftDrawer *self, guint changes)
{
    if ((changes & WEFT_CHANGE_SCENE) != 0) {
        update_tables(self);
        present_asked(self);
    }
    if ((changes & WEFT_CHANGE_SELECTION) != 0)
        update_scope(self);
}

static void
weft_drawer_dispose(GObject *object)
{
    g_clear_object(&WEFT_DRAWER(object)->viewpoint);
    g_clear_pointer(&WEFT_DRAWER(object)->tables, g_ptr_array_unref);
    G_OBJECT_CLASS(weft_drawer_parent_class)->dispose(object);
}

static void
weft_drawer_class_init(WeftDrawerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_drawer_dispose;
    g_type_ensure(WEFT_TYPE_TABS);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/drawer.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftDrawer, paned);
    gtk_widget_class_bind_template_child(widget_class, WeftDrawer, pages);
    gtk_widget_class_bind_template_child(widget_class, WeftDrawer, scope);
    gtk_widget_class_bind_template_child(widget_class, WeftDrawer, tabs);
    gtk_widget_class_bind_template_child(widget_class, WeftDrawer, tab_scroll);
    gtk_widget_class_bind_template_child(widget_class, WeftDrawer, more);
    gtk_widget_class_bind_template_callback(widget_class, on_page_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_tabs_scrolled);
    gtk_widget_class_install_action(widget_class, "drawer.show-page", "s", on_show_page);
}

static void
weft_drawer_init(WeftDrawer *self)
{
    self->tables = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    weft_tabs_follow(WEFT_TABS(self->tabs), self->pages);
    gtk_menu_button_set_create_popup_func(self->more, list_pages, self, NULL);
}

/* Their tab is there from the start, and the first. */
static void
suggest_findings(WeftDrawer *self)
{
    g_autoptr(GVariant) is_wanted =
        g_action_group_get_action_state(G_ACTION_GROUP(g_application_get_default()), "findings-on-opening");

    if (!g_variant_get_boolean(is_wanted))
        return;

    GtkWidget *page = keep_table(self, &weft_findings_output);

    weft_document_suggest(weft_viewpoint_get_document(self->viewpoint), &weft_findings_output);
    g_ptr_array_add(self->tables, page);
    fill_page(self, ADW_BIN(page));
}

GtkWidget *
weft_drawer_new(WeftViewpoint *viewpoint)
{
    WeftDrawer *self = g_object_new(WEFT_TYPE_DRAWER, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->summary = weft_summary_page_new(viewpoint);
    suggest_findings(self);
    gtk_stack_add_titled(self->pages, weft_events_page_new(viewpoint), "events", _("Events"));
    gtk_stack_set_visible_child_name(self->pages, "events");
    gtk_stack_add_titled(self->pages, weft_sql_page_new(viewpoint), "sql", "SQL");
    gtk_stack_add_titled(self->pages, self->summary, "summary", _("Summary"));
    weft_tabs_keep_last(WEFT_TABS(self->tabs));
    self->details = g_object_new(GTK_TYPE_STACK, "width-request", DETAILS_WIDTH, NULL);
    gtk_stack_add_named(self->details, weft_details_new(viewpoint), "own");
    gtk_paned_set_end_child(self->paned, GTK_WIDGET(self->details));
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "choices-changed", G_CALLBACK(on_choice), self,
                            G_CONNECT_SWAPPED);
    self->owes_page = TRUE;
    g_signal_connect_swapped(self->pages, "notify::visible-child", G_CALLBACK(keep_page), self);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}

void
weft_drawer_show_page(WeftDrawer *self, const char *name)
{
    gtk_stack_set_visible_child_name(self->pages, name);
    if (WEFT_IS_SQL_PAGE(gtk_stack_get_visible_child(self->pages)))
        gtk_widget_grab_focus(gtk_stack_get_visible_child(self->pages));
}

void
weft_drawer_add_page(WeftDrawer *self, GtkWidget *page, const char *name, const char *title)
{
    gtk_stack_add_titled(self->pages, page, name, title);
}

void
weft_drawer_remove_page(WeftDrawer *self, const char *name)
{
    GtkWidget *page = gtk_stack_get_child_by_name(self->pages, name);

    if (page == gtk_stack_get_visible_child(self->pages))
        gtk_stack_set_visible_child_name(self->pages, "events");
    gtk_stack_remove(self->pages, page);
}

void
weft_drawer_set_other_details(WeftDrawer *self, GtkWidget *details)
{
    if (details != NULL)
        gtk_stack_add_named(self->details, details, "other");
    else
        gtk_stack_remove(self->details, gtk_stack_get_child_by_name(self->details, "other"));
}

void
weft_drawer_show_other_details(WeftDrawer *self, gboolean shows_other)
{
    gtk_stack_set_visible_child_name(self->details, shows_other ? "other" : "own");
}
