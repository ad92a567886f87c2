#include "view-list.h"

#include "event-needs.h"
#include "group.h"
#include "record/record-offer.h"
#include "text.h"
#include "toolkit.h"
#include "widgets.h"

#include <glib/gi18n.h>

#define MAX_LINES 6

typedef enum {
    GROUP_VIEWS,
    GROUP_TABLES,
    GROUP_UNAVAILABLE,
    N_GROUPS,
} Group;

struct _WeftViewList {
    GtkBox parent;
    WeftDocument *document;
    GtkBox *groups[N_GROUPS];
    char *contents[N_GROUPS]; /* each changes when its group must be made anew, which would cost it the focus */
    guint tick;
};

G_DEFINE_FINAL_TYPE(WeftViewList, weft_view_list, GTK_TYPE_BOX)

/* The catalog may have been replaced since the list was made. */
static const WeftVerdict *
find_verdict(WeftViewList *self, GtkWidget *button)
{
    return weft_edition_find(weft_document_get_edition(self->document),
                             GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "kind")),
                             g_object_get_data(G_OBJECT(button), "id"));
}

static void
on_toggled(WeftViewList *self, GtkCheckButton *button)
{
    const WeftVerdict *verdict = find_verdict(self, GTK_WIDGET(button));

    if (verdict != NULL && weft_document_shows(self->document, verdict) != gtk_check_button_get_active(button))
        weft_document_choose(self->document, verdict->output, gtk_check_button_get_active(button));
}

static GtkWidget *
make_switch(WeftViewList *self, const WeftOutput *output)
{
    g_autofree char *about = weft_text_dup_printable(_(output->description));
    GtkWidget *label = weft_group_line_new(_(output->title), NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", label, "focus-on-click", FALSE, NULL);

    weft_widget_set_tooltip(button, about);
    gtk_widget_set_hexpand(label, TRUE);
    g_object_set_data(G_OBJECT(button), "kind", GUINT_TO_POINTER(output->kind));
    g_object_set_data_full(G_OBJECT(button), "id", g_strdup(output->id), g_free);
    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), self);
    return button;
}

/* Outputs that lack the same thing share one item. @titles maps each reason to the label that names them. */
static void
add_unavailable(WeftViewList *self, GHashTable *titles, const WeftVerdict *verdict)
{
    const char *reason = verdict->reason;
    g_autofree char *title = weft_text_dup_printable(_(verdict->output->title));
    GtkLabel *names = g_hash_table_lookup(titles, reason);

    if (names != NULL) {
        g_autofree char *all = g_strconcat(gtk_label_get_text(names), ", ", title, NULL);

        if (!g_str_equal(gtk_label_get_text(names), title))
            gtk_label_set_text(names, all);
        return;
    }

    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkBox *offer = g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"offer", NULL}, NULL);
    g_autofree char *gist = weft_event_needs_dup_gist(reason);
    g_autofree char *file = verdict->file != NULL ? g_path_get_basename(verdict->file) : NULL;
    g_autofree char *line = g_strdup_printf("%s%s%.*s", file != NULL ? file : "", file != NULL ? " – " : "",
                                            (int)strcspn(gist, "\n"), gist);

    names = GTK_LABEL(weft_group_paragraph_new(title, NULL, MAX_LINES));
    g_hash_table_insert(titles, (char *)reason, names);
    gtk_widget_add_css_class(box, "unavailable");
    weft_widget_set_tooltip(box, reason);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(names));
    gtk_box_append(GTK_BOX(box), weft_group_paragraph_new(line, "detail", MAX_LINES));
    weft_record_offer_fill(offer, verdict->output);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(offer));
    gtk_box_append(self->groups[GROUP_UNAVAILABLE], box);
}

/* N_GROUPS for an output that is part of another's page. */
static Group
choose_group(WeftViewList *self, const WeftVerdict *verdict)
{
    gboolean is_section = weft_output_is_section(verdict->output);

    if (!is_section && !weft_output_is_page(verdict->output))
        return N_GROUPS;
    if (verdict->state == WEFT_OUTPUT_IS_UNAVAILABLE && !weft_document_shows(self->document, verdict))
        return GROUP_UNAVAILABLE;
    return is_section ? GROUP_VIEWS : GROUP_TABLES;
}

static char *
dup_contents(WeftViewList *self, Group group, const GArray *verdicts)
{
    GString *contents = g_string_new(NULL);

    for (guint i = 0; i < verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(verdicts, WeftVerdict, i);

        if (choose_group(self, verdict) == group)
            g_string_append_printf(contents, "%d %s %s %s\n", verdict->output->kind, verdict->output->id,
                                   verdict->output->title, group == GROUP_UNAVAILABLE ? verdict->reason : "");
    }
    return g_string_free(contents, FALSE);
}

/* Returns whether the group had to be made anew. */
static gboolean
refill(WeftViewList *self, Group group)
{
    const GArray *verdicts = weft_document_get_edition(self->document)->verdicts;
    g_autoptr(GHashTable) titles = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *old_contents = self->contents[group];

    self->contents[group] = dup_contents(self, group, verdicts);
    if (g_strcmp0(self->contents[group], old_contents) == 0)
        return FALSE;
    weft_remove_children(self->groups[group]);
    for (guint i = 0; i < verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(verdicts, WeftVerdict, i);

        if (choose_group(self, verdict) == group && group == GROUP_UNAVAILABLE)
            add_unavailable(self, titles, verdict);
        else if (choose_group(self, verdict) == group)
            gtk_box_append(self->groups[group], make_switch(self, verdict->output));
    }
    gtk_widget_set_visible(weft_group_get_whole(self->groups[group]), *self->contents[group] != '\0');
    return TRUE;
}

static void
set_switches(WeftViewList *self, Group group)
{
    for (GtkWidget *item = gtk_widget_get_first_child(GTK_WIDGET(self->groups[group])); GTK_IS_CHECK_BUTTON(item);
         item = gtk_widget_get_next_sibling(item))
        gtk_check_button_set_active(GTK_CHECK_BUTTON(item),
                                    weft_document_shows(self->document, find_verdict(self, item)));
}

/* The labels are so many that a frame makes one group at most, and the first frame none. */
static gboolean
on_tick(GtkWidget *widget, G_GNUC_UNUSED GdkFrameClock *clock, G_GNUC_UNUSED gpointer data)
{
    WeftViewList *self = WEFT_VIEW_LIST(widget);
    gboolean is_shown = gtk_widget_get_mapped(widget), is_busy = is_shown && gtk_widget_get_width(widget) == 0;

    for (Group group = 0; is_shown && !is_busy && group < N_GROUPS; group++) {
        is_busy = refill(self, group);
        set_switches(self, group);
    }
    if (!is_busy)
        self->tick = 0;
    return is_busy;
}

static void
update(WeftViewList *self)
{
    if (self->tick == 0 && gtk_widget_get_mapped(GTK_WIDGET(self)))
        self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), on_tick, NULL, NULL);
}

static void
weft_view_list_finalize(GObject *object)
{
    g_object_unref(WEFT_VIEW_LIST(object)->document);
    for (Group group = 0; group < N_GROUPS; group++)
        g_free(WEFT_VIEW_LIST(object)->contents[group]);
    G_OBJECT_CLASS(weft_view_list_parent_class)->finalize(object);
}

static void
weft_view_list_class_init(WeftViewListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_view_list_finalize;
}

static void
weft_view_list_init(WeftViewList *self)
{
    self->groups[GROUP_VIEWS] = weft_group_add(GTK_BOX(self), _("Views"), TRUE);
    self->groups[GROUP_TABLES] = weft_group_add(GTK_BOX(self), _("Tables"), TRUE);
    self->groups[GROUP_UNAVAILABLE] = weft_group_add(GTK_BOX(self), _("Not for This Trace"), FALSE);
    g_signal_connect_after(self, "map", G_CALLBACK(update), NULL);
}

GtkWidget *
weft_view_list_new(WeftDocument *document)
{
    WeftViewList *self = g_object_new(WEFT_TYPE_VIEW_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

    self->document = g_object_ref(document);
    g_signal_connect_object(document, "scene-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "choices-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_document_get_keeper(document), "layout-changed", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
