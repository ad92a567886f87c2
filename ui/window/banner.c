#include "banner.h"

#include "clocks/clock-offer.h"
#include "clocks/event-pairing.h"
#include "text.h"
#include "toolkit.h"

#include <glib/gi18n.h>

struct _WeftBanner {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftEventPairing pairing;
    char *dismissed_text;
    gboolean are_warnings_dismissed;

    GtkLabel *text;
    GtkButton *button;
};

G_DEFINE_FINAL_TYPE(WeftBanner, weft_banner, GTK_TYPE_BOX)

static void
show(WeftBanner *self, const char *text, const char *button, const char *action, GVariant *target)
{
    g_autofree char *printable = weft_text_dup_printable(text);

    gtk_label_set_text(self->text, printable);
    weft_widget_set_tooltip(GTK_WIDGET(self->text), printable);
    gtk_button_set_label(self->button, button);

    /* A button that lets go of its action also forgets a click that has begun. */
    if (g_strcmp0(action, gtk_actionable_get_action_name(GTK_ACTIONABLE(self->button))) != 0)
        gtk_actionable_set_action_name(GTK_ACTIONABLE(self->button), NULL);
    gtk_actionable_set_action_target_value(GTK_ACTIONABLE(self->button), target);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->button), action);
    gtk_widget_set_visible(GTK_WIDGET(self), g_strcmp0(printable, self->dismissed_text) != 0);
}

/* Returns whether a file that is switched on has errors. One in hand goes before the others. */
static gboolean
warn_of_broken_file(WeftBanner *self, WeftLibrary *library)
{
    const WeftShelf *shelf = weft_library_get_shelf(library);
    const WeftXmlSource *broken = NULL;

    for (guint i = 0; shelf != NULL && i < shelf->sources->len; i++) {
        const WeftXmlSource *source = &g_array_index(shelf->sources, WeftXmlSource, i);

        if (source->is_enabled && weft_shelf_find_error(shelf, source) != NULL &&
            (broken == NULL || weft_library_has_in_hand(library, source->path)))
            broken = source;
    }
    if (broken == NULL)
        return FALSE;

    const WeftXmlDiagnostic *error = weft_shelf_find_error(shelf, broken);
    g_autofree char *name = g_path_get_basename(broken->path);
    g_autofree char *cause = weft_diagnostic_dup_sentence(error);
    g_autofree char *text = g_strdup_printf(broken->last_good != NULL && broken->last_good != broken->file
                                                ? _("%s has errors; its last good version is shown. %s")
                                                : _("%s has errors. %s"),
                                            name, cause);

    show(self, text, _("Edit"), "win.edit-analysis",
         g_variant_new("(^ayuu)", broken->path, error->place.line, error->place.column));
    return gtk_widget_get_visible(GTK_WIDGET(self));
}

static void
warn_of_early_end(WeftBanner *self, const GError *error, gboolean is_read)
{
    gboolean is_cancelled = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_autofree char *text =
        !is_cancelled
            ? g_strdup_printf(is_read ? _("The analyses could not be run again: %s") : _("Reading stopped early: %s"),
                              error->message)
        : is_read ? g_strdup(_("The analyses were stopped. The views show their earlier results."))
                  : g_strdup(_("Reading was cancelled. The shaded part is missing from all views and tables."));

    show(self, text, is_read ? _("Run Again") : _("Read Again"), is_read ? "workbench.run-again" : "win.reload", NULL);
}

/* Returns whether there is anything to say that has not been dismissed. */
static gboolean
warn_of_workspace(WeftBanner *self, WeftDocument *document)
{
    const char *trouble = weft_keeper_get_trouble(weft_document_get_keeper(document));
    const char *lost = weft_document_get_lost_files(document)[0];
    g_autofree char *text = NULL;

    if (trouble != NULL) {
        text = g_strdup_printf(_("Bookmarks and layout are not being saved: %s"), trouble);
        show(self, text, _("Save As…"), "workspace.save-as", NULL);
    } else if (lost != NULL) {
        text = g_strdup_printf(_("The workspace’s analysis %s is not there, and is left out."), lost);
        show(self, text, _("Add Analyses…"), "win.add-analysis", NULL);
    }
    return text != NULL && gtk_widget_get_visible(GTK_WIDGET(self));
}

/* Likewise. */
static gboolean
offer_clocks(WeftBanner *self, WeftDocument *document)
{
    WeftClockOffer offer = weft_clock_offer_make(document);
    g_autofree char *text = offer.text;

    if (text != NULL)
        show(self, text, offer.button, offer.action, NULL);
    return text != NULL && gtk_widget_get_visible(GTK_WIDGET(self));
}

/* Those that only fill in a few columns of a table that was asked for. Their warnings are left to the summary. */
static GPtrArray *
dup_side_analyses(const WeftEdition *edition)
{
    g_autoptr(GPtrArray) central = g_ptr_array_new();
    GPtrArray *aside = g_ptr_array_new();

    for (guint i = 0; i < edition->verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(edition->verdicts, WeftVerdict, i);
        WeftOutput output = *verdict->output;

        if (!verdict->is_loaded)
            continue;
        weft_output_add_analyses(&output, aside);
        if (output.kind == WEFT_OUTPUT_TABLE && output.is_on_request && output.analyses != NULL)
            output.helpers = NULL;
        weft_output_add_analyses(&output, central);
    }
    for (guint i = 0; i < central->len; i++)
        g_ptr_array_remove_fast(aside, central->pdata[i]);
    return aside;
}

/* The first that deserves the banner, or NULL. */
static const char *
choose_warning(WeftDocument *document, const char *const *warnings)
{
    if (*warnings == NULL || weft_document_get_ready_time(document) != G_MAXINT64)
        return *warnings;

    const WeftExperiment *experiment = weft_document_get_scene(document)->experiment;
    g_autoptr(GPtrArray) aside = dup_side_analyses(weft_document_get_edition(document));

    while (*warnings != NULL &&
           g_ptr_array_find(aside, weft_experiment_get_warning_source(experiment, *warnings), NULL))
        warnings++;
    return *warnings;
}

static void
update(WeftBanner *self)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const GError *error = weft_document_is_updating(document) ? NULL : weft_document_get_error(document);
    const char *const *warnings = weft_experiment_get_warnings(weft_document_get_scene(document)->experiment);
    guint n_warnings = g_strv_length((char **)warnings);
    const char *warning = self->are_warnings_dismissed ? NULL : choose_warning(document, warnings);

    if (self->pairing.step != WEFT_PAIRING_IDLE) {
        WeftClockOffer prompt = weft_event_pairing_make_prompt(&self->pairing, self->viewpoint);
        g_autofree char *text = prompt.text;

        g_clear_pointer(&self->dismissed_text, g_free);
        show(self, text, prompt.button, prompt.action, NULL);
    } else if (error != NULL) {
        warn_of_early_end(self, error, weft_document_get_ready_time(document) == G_MAXINT64);
    } else if (warn_of_broken_file(self, weft_document_get_library(document)) || warn_of_workspace(self, document) ||
               offer_clocks(self, document)) {
        return;
    } else if (warning != NULL) {
        g_autofree char *text =
            n_warnings > 1 ? g_strdup_printf(_("Show All %u"), n_warnings) : g_strdup(_("Show Summary"));

        show(self, warning, text, "workbench.show-summary", NULL);
    } else {
        gtk_widget_hide(GTK_WIDGET(self));
    }
}

static void
on_dismiss(WeftBanner *self)
{
    const char *action = gtk_actionable_get_action_name(GTK_ACTIONABLE(self->button));
    gboolean declines_clocks = self->pairing.step == WEFT_PAIRING_IDLE && weft_clock_offer_has_action(action);

    self->are_warnings_dismissed |= g_str_equal(action, "workbench.show-summary");
    self->pairing.step = WEFT_PAIRING_IDLE;
    g_free(self->dismissed_text);
    self->dismissed_text = g_strdup(gtk_label_get_text(self->text));
    gtk_widget_hide(GTK_WIDGET(self));
    if (declines_clocks) {
        weft_clock_offer_decline(weft_viewpoint_get_document(self->viewpoint));
        update(self);
    }
}

static void
on_change(WeftBanner *self, guint changes)
{
    if ((changes & WEFT_CHANGE_SCENE) != 0)
        update(self);
}

static void
weft_banner_finalize(GObject *object)
{
    WeftBanner *self = WEFT_BANNER(object);

    g_free(self->dismissed_text);
    g_object_unref(self->viewpoint);
    G_OBJECT_CLASS(weft_banner_parent_class)->finalize(object);
}

static void
weft_banner_class_init(WeftBannerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_banner_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/banner.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftBanner, text);
    gtk_widget_class_bind_template_child(widget_class, WeftBanner, button);
    gtk_widget_class_bind_template_callback(widget_class, on_dismiss);
}

static void
weft_banner_init(WeftBanner *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
weft_banner_new(WeftViewpoint *viewpoint)
{
    WeftBanner *self = g_object_new(WEFT_TYPE_BANNER, NULL);
    WeftDocument *document = weft_viewpoint_get_document(viewpoint);

    self->viewpoint = g_object_ref(viewpoint);
    g_signal_connect_object(document, "progress", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_document_get_library(document), "changed", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_document_get_keeper(document), "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}

void
weft_banner_pair_events(WeftBanner *self)
{
    weft_event_pairing_advance(&self->pairing, self->viewpoint, GTK_WIDGET(self));
    update(self);
}
