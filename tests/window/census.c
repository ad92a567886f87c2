#include "census.h"

#include "widgets.h"
#include "window.h"
#include "workbench.h"

#define N_INPUTS 8

/* Emission hooks are for the whole process. */
static struct {
    GHashTable *objects; /* each to the inputs before it was last hidden, or to NULL */
    GQueue inputs;
} census;

static void
forget(G_GNUC_UNUSED gpointer data, GObject *object)
{
    g_hash_table_remove(census.objects, object);
}

static void
follow(gpointer object)
{
    if (!g_hash_table_insert(census.objects, object, NULL))
        return;
    g_object_weak_ref(object, forget, NULL);
    for (GtkWidget *child = GTK_IS_WIDGET(object) ? gtk_widget_get_first_child(object) : NULL; child != NULL;
         child = gtk_widget_get_next_sibling(child))
        follow(child);
}

static void
on_map(GtkWidget *widget)
{
    follow(widget);
    if (WEFT_IS_WORKBENCH(widget)) {
        WeftViewpoint *viewpoint = weft_window_get_viewpoint(WEFT_WINDOW(gtk_widget_get_root(widget)));

        follow(viewpoint);
        follow(weft_viewpoint_get_document(viewpoint));
    }
}

static void
on_unmap(GtkWidget *widget)
{
    follow(widget);
    g_hash_table_insert(census.objects, widget, weft_census_dup_inputs());
}

void
weft_census_start(void)
{
    census.objects = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    weft_widgets_watch("map", on_map);
    weft_widgets_watch("unmap", on_unmap);
}

void
weft_census_note_input(const char *input)
{
    g_queue_push_tail(&census.inputs, g_strdup(input));
    if (census.inputs.length > N_INPUTS)
        g_free(g_queue_pop_head(&census.inputs));
}

char *
weft_census_dup_inputs(void)
{
    GString *text = g_string_new(NULL);

    for (const GList *input = census.inputs.head; input != NULL; input = input->next)
        g_string_append_printf(text, "    %s\n", (const char *)input->data);
    return g_string_free(text, FALSE);
}

char *
weft_census_dup_ancestry(const char *message)
{
    const char *address = strstr(message, " 0x");
    GtkWidget *widget = address != NULL ? GSIZE_TO_POINTER(g_ascii_strtoull(address, NULL, 16)) : NULL;
    GString *text = g_string_new(NULL);

    if (g_hash_table_contains(census.objects, widget) && GTK_IS_WIDGET(widget)) {
        for (; widget != NULL; widget = gtk_widget_get_parent(widget))
            g_string_append_printf(text, "%s%s", gtk_widget_get_name(widget),
                                   gtk_widget_get_parent(widget) != NULL ? " in " : "\n");
    }
    return g_string_free(text, FALSE);
}

/* What is inside a stray is not counted apart. GTK keeps its one tooltip for good, and the text of an entry that
 * an empty clipboard was pasted into. */
static gboolean
is_stray(GObject *object)
{
    static const char *const immortals[] = {"GtkTooltipWindow", "GtkText", NULL};
    g_autoptr(GList) windows = gtk_window_list_toplevels();

    return !GTK_IS_WIDGET(object) ||
           (gtk_widget_get_parent(GTK_WIDGET(object)) == NULL &&
            (g_list_find(windows, object) == NULL || !gtk_widget_get_visible(GTK_WIDGET(object))) &&
            !g_strv_contains(immortals, gtk_widget_get_name(GTK_WIDGET(object))));
}

guint
weft_census_report_strays(void)
{
    GHashTableIter iter;
    gpointer object, story;
    guint count = 0;

    for (g_hash_table_iter_init(&iter, census.objects); g_hash_table_iter_next(&iter, &object, &story);) {
        if (!is_stray(object))
            continue;
        g_printerr("A %s is still alive, with %u references%s\n%s", G_OBJECT_TYPE_NAME(object),
                   G_OBJECT(object)->ref_count, story != NULL ? ". It was last hidden after:" : ".",
                   story != NULL ? (const char *)story : "");
        g_object_weak_unref(object, forget, NULL);
        g_hash_table_iter_remove(&iter);
        count++;
    }
    return count;
}
