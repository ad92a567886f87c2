#include "notice.h"

#include "status-bar.h"
#include "text.h"

#include <glib/gi18n.h>

struct _WeftNotice {
    AdwBin parent;
    AdwStatusPage *page;
    GtkWidget *loading;
    GtkProgressBar *progress;
    GtkWidget *failed;
};

G_DEFINE_FINAL_TYPE(WeftNotice, weft_notice, ADW_TYPE_BIN)

static void
on_progress(WeftNotice *self, WeftDocument *document)
{
    const GError *error = weft_document_get_error(document);
    g_autofree char *text = error != NULL ? weft_text_dup_printable(error->message)
                                          : weft_progress_dup_text(weft_document_get_progress(document));
    g_autofree char *markup = g_markup_escape_text(text, -1);

    adw_status_page_set_icon_name(self->page, error != NULL ? "dialog-warning-symbolic" : NULL);
    adw_status_page_set_title(self->page, error != NULL ? _("Could Not Open the Trace") : _("Opening…"));
    adw_status_page_set_description(self->page, markup);
    gtk_progress_bar_set_fraction(self->progress, weft_document_get_progress(document)->fraction);
    gtk_widget_set_visible(self->loading, error == NULL);
    gtk_widget_set_visible(self->failed, error != NULL);
}

static void
weft_notice_class_init(WeftNoticeClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/notice.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftNotice, page);
    gtk_widget_class_bind_template_child(widget_class, WeftNotice, loading);
    gtk_widget_class_bind_template_child(widget_class, WeftNotice, progress);
    gtk_widget_class_bind_template_child(widget_class, WeftNotice, failed);
}

static void
weft_notice_init(WeftNotice *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
weft_notice_new(WeftDocument *document)
{
    WeftNotice *self = g_object_new(WEFT_TYPE_NOTICE, NULL);

    g_signal_connect_object(document, "progress", G_CALLBACK(on_progress), self, G_CONNECT_SWAPPED);
    on_progress(self, document);
    return GTK_WIDGET(self);
}
