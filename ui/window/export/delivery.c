#include "delivery.h"

#include "chooser.h"
#include "errand.h"
#include "text.h"

#include <glib/gi18n.h>

#define KEY "weft-deliveries"
#define PULSE_MS 200
#define NOTICE_SECONDS 3
#define MAX_NAME_CHARS 50

typedef struct {
    AdwToastOverlay *toasts;
    WeftErrand *errand;
    WeftExportFormat format;
    char *name; /* of the file, printable; NULL for the clipboard */
    const char *caveat;
    guint pulse_source;
    AdwToast *toast; /* these three once it has taken long enough to notice */
    GtkLabel *label;
    GtkProgressBar *bar;
} Delivery;

static void
delivery_free(Delivery *self)
{
    g_source_remove(self->pulse_source);
    g_object_unref(self->errand);
    if (self->toast != NULL)
        g_signal_handlers_disconnect_by_data(self->toast, self);
    g_clear_object(&self->toast);
    g_free(self->name);
    g_free(self);
}

static void
forget(Delivery *self)
{
    g_ptr_array_remove(g_object_get_data(G_OBJECT(self->toasts), KEY), self);
}

static GtkLabel *
create_label(const char *text)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars",
                        2 * MAX_NAME_CHARS, "css-classes", (const char *[]){"heading", "numeric", NULL}, NULL);
}

static void
on_details(AdwToast *toast, AdwToastOverlay *toasts)
{
    weft_complain(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(toasts))), _("Exported with Warnings"),
                  g_object_get_data(G_OBJECT(toast), "details"));
}

/* @details may be "". */
static void
tell(AdwToastOverlay *toasts, const char *text, const char *details)
{
    AdwToast *toast = g_object_new(ADW_TYPE_TOAST, "custom-title", create_label(text), "priority",
                                   ADW_TOAST_PRIORITY_HIGH, "timeout", NOTICE_SECONDS, NULL);

    if (*details != '\0') {
        adw_toast_set_timeout(toast, 3 * NOTICE_SECONDS);
        adw_toast_set_button_label(toast, _("Show _Warnings"));
        g_object_set_data_full(G_OBJECT(toast), "details", g_strdup(details), g_free);
        g_signal_connect_object(toast, "button-clicked", G_CALLBACK(on_details), toasts, 0);
    }
    adw_toast_overlay_add_toast(toasts, toast);
}

static void
show_toast(Delivery *self)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 12, "name", "export-progress", NULL);

    self->label = create_label("");
    self->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_box_append(box, GTK_WIDGET(self->label));
    gtk_box_append(box, GTK_WIDGET(self->bar));
    self->toast = g_object_new(ADW_TYPE_TOAST, "custom-title", box, "timeout", 0, "priority", ADW_TOAST_PRIORITY_HIGH,
                               "button-label", _("_Cancel"), NULL);
    g_signal_connect_swapped(self->toast, "dismissed", G_CALLBACK(forget), self);
    adw_toast_overlay_add_toast(self->toasts, g_object_ref(self->toast));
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

    if (self->toast == NULL)
        show_toast(self);
    gtk_label_set_text(self->label, text);
    if (is_known)
        gtk_progress_bar_set_fraction(self->bar, fraction);
    else
        gtk_progress_bar_pulse(self->bar);
    return G_SOURCE_CONTINUE;
}

static void
copy(Delivery *self, GBytes *bytes)
{
    static const char *const types[WEFT_N_EXPORT_FORMATS] = {"image/png", "image/svg+xml", "application/pdf",
                                                             "text/plain;charset=utf-8", "text/plain;charset=utf-8"};
    g_autoptr(GdkContentProvider) content = gdk_content_provider_new_for_bytes(types[self->format], bytes);

    gdk_clipboard_set_content(gtk_widget_get_clipboard(GTK_WIDGET(self->toasts)), content);
}

static void
on_ended(Delivery *self)
{
    const WeftErrandOutcome *outcome = weft_errand_get_outcome(self->errand);
    g_autofree char *done =
        self->name != NULL ? g_strdup_printf(_("Exported to %s"), self->name) : g_strdup(_("Copied to the clipboard"));
    g_autofree char *details = g_strjoin("\n", outcome->messages, self->caveat, NULL);

    if (self->toast != NULL) {
        g_signal_handlers_disconnect_by_data(self->toast, self);
        adw_toast_dismiss(self->toast);
    }
    if (outcome->output != NULL)
        copy(self, outcome->output);
    if (outcome->has_succeeded)
        tell(self->toasts, done, g_strstrip(details));
    else
        weft_complain(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self->toasts))), _("Could Not Export"),
                      outcome->messages);
    forget(self);
}

static void
on_unrealize(GObject *toasts)
{
    g_ptr_array_set_size(g_object_get_data(toasts, KEY), 0);
}

static GPtrArray *
get_deliveries(GObject *toasts)
{
    if (g_object_get_data(toasts, KEY) == NULL) {
        g_object_set_data_full(toasts, KEY, g_ptr_array_new_with_free_func((GDestroyNotify)delivery_free),
                               (GDestroyNotify)g_ptr_array_unref);
        g_signal_connect(toasts, "unrealize", G_CALLBACK(on_unrealize), NULL);
    }
    return g_object_get_data(toasts, KEY);
}

void
weft_deliver(AdwToastOverlay *toasts, const WeftRecipe *recipe, const WeftExportStyle *style, const char *path)
{
    if (path == NULL && recipe->n_rows > WEFT_MAX_COPIED_ROWS) {
        tell(toasts, _("There are too many rows for the clipboard; export them to a file"), "");
        return;
    }

    g_auto(GStrv) arguments = weft_recipe_dup_arguments(recipe, style);
    g_autofree char *name = path != NULL ? g_path_get_basename(path) : NULL;
    Delivery *self = g_new(Delivery, 1);

    *self = (Delivery){toasts,         weft_errand_new((const char *const *)arguments, path, FALSE),
                       style->format,  name != NULL ? weft_text_dup_printable(name) : NULL,
                       recipe->caveat, g_timeout_add(PULSE_MS, on_pulse, self)};
    g_signal_connect_swapped(self->errand, "ended", G_CALLBACK(on_ended), self);
    g_ptr_array_add(get_deliveries(G_OBJECT(toasts)), self);
}

void
weft_deliver_line(AdwToastOverlay *toasts, const WeftRecipe *recipe, const WeftExportStyle *style)
{
    g_autofree char *line = weft_recipe_dup_line(recipe, style);

    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(toasts)), line);
    tell(toasts, _("Copied the command"), recipe->caveat != NULL ? recipe->caveat : "");
}
