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
    GtkWidget *moved;
    GtkActionable *leave_out;
    GtkActionable *as_log;
};

G_DEFINE_FINAL_TYPE(WeftNotice, weft_notice, ADW_TYPE_BIN)

static void
ask_for(WeftNotice *self, const char *missing, const WeftWorkspace *workspace)
{
    g_autofree char *path = weft_text_dup_printable(missing);
    g_autofree char *markup = g_markup_printf_escaped(_("%s is not there any more. Show where it has gone, and the "
                                                        "bookmarks and the layout go with it."),
                                                      path);

    adw_status_page_set_icon_name(self->page, "system-search-symbolic");
    adw_status_page_set_title(self->page, _("Where Is the Trace?"));
    adw_status_page_set_description(self->page, markup);
    gtk_actionable_set_action_target(self->leave_out, "^aay", (const char *[]){missing, NULL});
    gtk_actionable_set_action_name(self->leave_out, "workspace.remove");
    gtk_widget_set_visible(GTK_WIDGET(self->leave_out), weft_node_count(weft_node_get(workspace->root, "traces")) > 1);
}

static void
offer_as_log(WeftNotice *self, const WeftWorkspace *workspace, const char *message)
{
    g_auto(GStrv) paths = weft_workspace_dup_traces(workspace);

    for (char **path = paths; *path != NULL; path++) {
        g_autofree char *name = g_path_get_basename(*path);

        if (strstr(message, name) != NULL && g_file_test(*path, G_FILE_TEST_IS_REGULAR)) {
            gtk_actionable_set_action_target(self->as_log, "^aay", (const char *[]){*path, NULL});
            gtk_actionable_set_action_name(self->as_log, "workspace.edit-log");
            gtk_widget_show(GTK_WIDGET(self->as_log));
            return;
        }
    }
}

static char *
dup_progress_text(WeftDocument *document)
{
    WeftLiveStatus live = weft_live_set_get_status(weft_document_get_live(document));

    if (!live.is_running)
        return weft_progress_dup_text(weft_document_get_progress(document));
    return g_strdup(live.is_connecting ? _("Connecting…") : _("Connected, and waiting for the first event"));
}

static void
on_progress(WeftNotice *self, WeftDocument *document)
{
    const GError *error = weft_document_get_error(document);
    const char *missing = weft_document_get_missing(document);
    WeftKeeper *keeper = weft_document_get_keeper(document);
    g_autofree char *text = error != NULL ? weft_text_dup_printable(error->message) : dup_progress_text(document);
    g_autofree char *markup = g_markup_escape_text(text, -1);

    adw_status_page_set_icon_name(self->page, error != NULL ? "dialog-warning-symbolic" : NULL);
    adw_status_page_set_title(self->page, error == NULL    ? _("Opening…")
                                          : keeper != NULL ? _("Could Not Open the Trace")
                                                           : _("Could Not Open the Workspace"));
    adw_status_page_set_description(self->page, markup);
    gtk_progress_bar_set_fraction(self->progress, weft_document_get_progress(document)->fraction);
    gtk_widget_set_visible(GTK_WIDGET(self->progress),
                           !weft_live_set_get_status(weft_document_get_live(document)).is_running);
    gtk_widget_set_visible(self->loading, error == NULL);
    gtk_widget_set_visible(self->failed, error != NULL && missing == NULL);
    gtk_widget_set_visible(self->moved, missing != NULL);
    if (missing != NULL)
        ask_for(self, missing, weft_keeper_get_workspace(keeper));
    else if (error != NULL && keeper != NULL)
        offer_as_log(self, weft_keeper_get_workspace(keeper), error->message);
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
    gtk_widget_class_bind_template_child(widget_class, WeftNotice, moved);
    gtk_widget_class_bind_template_child(widget_class, WeftNotice, leave_out);
    gtk_widget_class_bind_template_child(widget_class, WeftNotice, as_log);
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
