#include "footnote.h"

#include "text.h"

#include <glib/gi18n.h>

GtkLabel *
weft_footnote_new(void)
{
    return g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "visible", FALSE,
                        "css-classes", (const char *[]){"footnote", NULL}, NULL);
}

void
weft_footnote_set(GtkLabel *footnote, const char *text)
{
    g_autofree char *printable = weft_text_dup_printable(text != NULL ? text : "");

    gtk_label_set_text(footnote, printable);
    gtk_widget_set_tooltip_text(GTK_WIDGET(footnote), printable);
    gtk_widget_set_visible(GTK_WIDGET(footnote), text != NULL);
}

void
weft_footnote_add_warnings(GtkLabel *footnote, const char *const *warnings)
{
    for (; *warnings != NULL; warnings++) {
        const char *said = gtk_label_get_text(footnote);
        g_autofree char *text = g_strconcat(said, *said != '\0' ? " " : "", *warnings, NULL);

        weft_footnote_set(footnote, text);
    }
}

void
weft_footnote_set_misfit(GtkLabel *footnote, const WeftFilter *filter, const WeftMisfit *misfit)
{
    g_autofree char *text = misfit->error != NULL ? g_strdup_printf(_("Not filtered: “%.*s” does not apply here"),
                                                                    (int)(misfit->place.end - misfit->place.start),
                                                                    weft_filter_get_text(filter) + misfit->place.start)
                                                  : NULL;

    weft_footnote_set(footnote, text);
}
