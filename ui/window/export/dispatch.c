#include "dispatch.h"

#include "chooser.h"
#include "errand.h"
#include "text.h"
#include "toolkit.h"

#include <glib/gi18n.h>

#define PULSE_MS 200

struct _WeftDispatch {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GPtrArray *deliveries;
};

typedef struct {
    WeftDispatch *dispatch;
    WeftErrand *errand;
    WeftExportFormat format;
    char *name; /* of the file, printable; NULL for the clipboard */
    const char *caveat;
    guint pulse_source;
    GtkBox *bar;
    GtkLabel *label;
    GtkProgressBar *progress;
    GtkButton *button;
} Delivery;

G_DEFINE_FINAL_TYPE(WeftDispatch, weft_dispatch, GTK_TYPE_BOX)

static void
delivery_free(Delivery *self)
{
    g_clear_handle_id(&self->pulse_source, g_source_remove);
    gtk_box_remove(GTK_BOX(self->dispatch), GTK_WIDGET(self->bar));
    g_object_unref(self->errand);
    g_free(self->name);
    g_free(self);
}

static void
forget(Delivery *self)
{
    if (gtk_widget_is_focus(GTK_WIDGET(self->button)))
        gtk_widget_activate_action(GTK_WIDGET(self->dispatch), "workbench.focus-timeline", NULL);
    g_ptr_array_remove(self->dispatch->deliveries, self);
}

static void
add_bar(Delivery *self)
{
    self->bar = g_object_new(GTK_TYPE_BOX, "name", "export-bar", "spacing", 10, "visible", FALSE, "css-classes",
                             (const char *[]){"status-bar", "numeric", NULL}, NULL);
    self->label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, NULL);
    self->progress = g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, NULL);
    self->button =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Cancel"), "valign", GTK_ALIGN_CENTER, "focus-on-click", FALSE, NULL);
    gtk_box_append(self->bar, weft_label_wrap(GTK_WIDGET(self->label)));
    gtk_box_append(self->bar, GTK_WIDGET(self->progress));
    gtk_box_append(self->bar, GTK_WIDGET(self->button));
    gtk_box_append(GTK_BOX(self->dispatch), GTK_WIDGET(self->bar));
    g_signal_connect_swapped(self->button, "clicked", G_CALLBACK(forget), self);
}

static gboolean
on_pulse(gpointer data)
{
    Delivery *self = data;
    gboolean is_writing;
    double fraction = weft_errand_get_fraction(self->errand, &is_writing);
    const char *name = self->name != NULL ? self->name : _("the clipboard");
    int percent = (int)(fraction * 100);
    gboolean is_known = is_writing || (fraction >= 0 && fraction < 1);
    g_autofree char *text = !is_known    ? g_strdup_printf(_("Exporting to %s"), name)
                            : is_writing ? g_strdup_printf(_("Exporting to %s: %d%%"), name, percent)
                                         : g_strdup_printf(_("Reading, to export to %s: %d%%"), name, percent);

    gtk_widget_show(GTK_WIDGET(self->bar));
    gtk_label_set_text(self->label, text);
    if (is_known)
        gtk_progress_bar_set_fraction(self->progress, fraction);
    else
        gtk_progress_bar_pulse(self->progress);
    return G_SOURCE_CONTINUE;
}

static void
copy(Delivery *self, GBytes *bytes)
{
    static const char *const types[WEFT_N_EXPORT_FORMATS] = {"image/png", "image/svg+xml", "application/pdf",
                                                             "text/plain;charset=utf-8", "text/plain;charset=utf-8"};
    g_autoptr(GdkContentProvider) content = gdk_content_provider_new_for_bytes(types[self->format], bytes);

    gdk_clipboard_set_content(gtk_widget_get_clipboard(GTK_WIDGET(self->dispatch)), content);
}

static void
keep_for_warnings(Delivery *self, const char *done, const char *warnings)
{
    g_autofree char *text = g_strconcat(done, "\n", warnings, NULL);

    gtk_label_set_text(self->label, text);
    gtk_button_set_label(self->button, _("Dismiss"));
    gtk_widget_hide(GTK_WIDGET(self->progress));
    gtk_widget_add_css_class(GTK_WIDGET(self->bar), "banner");
    gtk_widget_show(GTK_WIDGET(self->bar));
}

static void
on_ended(Delivery *self)
{
    const WeftErrandOutcome *outcome = weft_errand_get_outcome(self->errand);
    g_autofree char *done =
        self->name != NULL ? g_strdup_printf(_("Exported to %s"), self->name) : g_strdup(_("Copied to the clipboard"));
    g_autofree char *warnings = g_strstrip(g_strjoin("\n", outcome->messages, self->caveat, NULL));

    g_clear_handle_id(&self->pulse_source, g_source_remove);
    if (outcome->output != NULL)
        copy(self, outcome->output);
    if (outcome->has_succeeded && *warnings != '\0') {
        keep_for_warnings(self, done, warnings);
        return;
    }
    if (outcome->has_succeeded)
        weft_viewpoint_remark(self->dispatch->viewpoint, done);
    else
        weft_complain(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self->dispatch))), _("Could Not Export"),
                      g_strdelimit(warnings, "\n", ' '));
    forget(self);
}

/* Warnings are of the latest exports only. */
static void
forget_ended(WeftDispatch *self)
{
    for (guint i = self->deliveries->len; i-- > 0;) {
        if (((const Delivery *)self->deliveries->pdata[i])->pulse_source == 0)
            forget(self->deliveries->pdata[i]);
    }
}

void
weft_dispatch_send(WeftDispatch *self, const WeftRecipe *recipe, const WeftExportStyle *style, const char *path)
{
    if (path == NULL && recipe->n_rows > WEFT_MAX_COPIED_ROWS) {
        weft_viewpoint_remark(self->viewpoint, _("There are too many rows for the clipboard; export them to a file"));
        return;
    }
    forget_ended(self);

    /* The clipboard is for the last that was asked for, not the last to end. */
    for (guint i = self->deliveries->len; path == NULL && i-- > 0;) {
        if (((const Delivery *)self->deliveries->pdata[i])->name == NULL)
            forget(self->deliveries->pdata[i]);
    }

    g_auto(GStrv) arguments = weft_recipe_dup_arguments(recipe, style);
    g_autofree char *name = path != NULL ? g_path_get_basename(path) : NULL;
    Delivery *delivery = g_new(Delivery, 1);

    *delivery = (Delivery){self,           weft_errand_new((const char *const *)arguments, path, FALSE),
                           style->format,  name != NULL ? weft_text_dup_printable(name) : NULL,
                           recipe->caveat, g_timeout_add(PULSE_MS, on_pulse, delivery)};
    add_bar(delivery);
    g_signal_connect_swapped(delivery->errand, "ended", G_CALLBACK(on_ended), delivery);
    g_ptr_array_add(self->deliveries, delivery);
}

void
weft_dispatch_copy_line(WeftDispatch *self, const WeftRecipe *recipe, const WeftExportStyle *style)
{
    g_autofree char *line = weft_recipe_dup_line(recipe, style);
    g_autofree char *remark = g_strjoin(". ", _("Copied the command"), recipe->caveat, NULL);

    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), line);
    weft_viewpoint_remark(self->viewpoint, remark);
}

static void
weft_dispatch_unroot(GtkWidget *widget)
{
    g_ptr_array_set_size(WEFT_DISPATCH(widget)->deliveries, 0);
    GTK_WIDGET_CLASS(weft_dispatch_parent_class)->unroot(widget);
}

static void
weft_dispatch_finalize(GObject *object)
{
    g_ptr_array_unref(WEFT_DISPATCH(object)->deliveries);
    g_object_unref(WEFT_DISPATCH(object)->viewpoint);
    G_OBJECT_CLASS(weft_dispatch_parent_class)->finalize(object);
}

static void
weft_dispatch_class_init(WeftDispatchClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_dispatch_finalize;
    GTK_WIDGET_CLASS(class)->unroot = weft_dispatch_unroot;
}

static void
weft_dispatch_init(WeftDispatch *self)
{
    self->deliveries = g_ptr_array_new_with_free_func((GDestroyNotify)delivery_free);
}

WeftDispatch *
weft_dispatch_new(WeftViewpoint *viewpoint)
{
    WeftDispatch *self = g_object_new(WEFT_TYPE_DISPATCH, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    return self;
}
