#include "flame-choices.h"

#include "text.h"

#include <glib/gi18n.h>

#define OFFERS_KEY "weft-offers"

/* Takes @offers. */
static void
set_offers(GtkWidget *list, GStrv offers, GObject *owner)
{
    const char *const *old = g_object_get_data(G_OBJECT(list), OFFERS_KEY);

    if (old == NULL || !g_strv_equal(old, (const char *const *)offers)) {
        g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);

        for (char **offer = offers; *offer != NULL; offer++)
            gtk_string_list_take(titles, weft_text_dup_printable(*offer));
        g_signal_handlers_block_matched(list, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, owner);
        gtk_drop_down_set_model(GTK_DROP_DOWN(list), G_LIST_MODEL(titles));
        g_signal_handlers_unblock_matched(list, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, owner);
    }
    gtk_widget_set_visible(list, g_strv_length(offers) > 1);
    g_object_set_data_full(G_OBJECT(list), OFFERS_KEY, offers, (GDestroyNotify)g_strfreev);
}

static GtkWidget *
list_new(const WeftOutputParameter *parameter)
{
    GtkStringList *titles = gtk_string_list_new(NULL);

    for (guint i = 0; parameter->titles != NULL && parameter->base.choices[i] != NULL; i++)
        gtk_string_list_append(titles, _(parameter->titles[i]));

    GtkWidget *list = gtk_drop_down_new(G_LIST_MODEL(titles), NULL);

    gtk_widget_set_name(list, parameter->base.key);
    gtk_widget_set_tooltip_text(list, _(parameter->base.description));
    return list;
}

void
weft_flame_choices_fill(GtkBox *box, const WeftOutput *output, GCallback on_change, GObject *owner)
{
    for (const WeftOutputParameter *const *each = output->parameters; each != NULL && *each != NULL; each++) {
        if ((*each)->titles == NULL && (*each)->dup_offers == NULL)
            continue;

        GtkWidget *list = list_new(*each);

        gtk_box_append(box, list);
        g_signal_connect_swapped(list, "notify::selected", on_change, owner);
    }
}

GHashTable *
weft_flame_choices_dup_settings(GtkBox *box, const WeftOutput *output)
{
    GHashTable *settings = g_hash_table_new(g_str_hash, g_str_equal);

    for (GtkWidget *each = gtk_widget_get_first_child(GTK_WIDGET(box)); each != NULL;
         each = gtk_widget_get_next_sibling(each)) {
        const WeftParameter *parameter = &weft_output_find_parameter(output, gtk_widget_get_name(each))->base;
        guint chosen = gtk_drop_down_get_selected(GTK_DROP_DOWN(each));
        char **offers = g_object_get_data(G_OBJECT(each), OFFERS_KEY);

        if (gtk_widget_get_visible(each) && chosen != 0 && chosen != GTK_INVALID_LIST_POSITION)
            g_hash_table_insert(
                settings, (char *)parameter->key,
                (char *)(offers != NULL ? g_intern_string(offers[chosen]) : parameter->choices[chosen]));
    }
    return settings;
}

void
weft_flame_choices_update(GtkBox *box, const WeftOutput *output, const WeftExperiment *experiment, GObject *owner)
{
    for (GtkWidget *each = gtk_widget_get_first_child(GTK_WIDGET(box)); each != NULL;
         each = gtk_widget_get_next_sibling(each)) {
        const WeftOutputParameter *parameter = weft_output_find_parameter(output, gtk_widget_get_name(each));

        if (parameter->dup_offers != NULL)
            set_offers(each, parameter->dup_offers(experiment), owner);
        else if (parameter->is_for != NULL)
            gtk_widget_set_visible(each, weft_analysis_count_results(parameter->is_for, experiment) > 0);
    }
}
