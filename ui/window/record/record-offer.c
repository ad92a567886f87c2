#include "record-offer.h"

#include "event-set.h"
#include "toolkit.h"

#include <glib/gi18n.h>

void
weft_record_offer_fill(GtkBox *box, const WeftOutput *output)
{
    static const struct {
        const char *action, *label, *tooltip;
    } buttons[] = {
        {"win.record-for", N_("Record…"), N_("Record a New Trace for This")},
        {"win.copy-recording", N_("Copy Commands"), N_("Copy the Tracer’s Commands That Record for This")},
    };
    gboolean is_offered = output != NULL && weft_output_can_be_recorded(output);
    GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(box));

    gtk_widget_set_visible(GTK_WIDGET(box), is_offered);
    for (guint i = 0; is_offered && i < G_N_ELEMENTS(buttons); i++, button = gtk_widget_get_next_sibling(button)) {
        if (button == NULL) {
            button = g_object_new(GTK_TYPE_BUTTON, "label", _(buttons[i].label), "name", buttons[i].action,
                                  "focus-on-click", FALSE, "has-frame", FALSE, NULL);
            weft_widget_set_tooltip(button, _(buttons[i].tooltip));
            gtk_box_append(box, button);
        }
        gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", output->id);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(button), buttons[i].action);
    }
}
