#include "symbol-banner.h"

#include "symbol-chooser.h"
#include "text.h"
#include "toolkit.h"

#include <glib/gi18n.h>

struct _WeftSymbolBanner {
    GtkBox parent;
    WeftDocument *document;
    char *dismissed_text;

    GtkLabel *text;
    GtkWidget *locate;
    GtkButton *more;
};

G_DEFINE_FINAL_TYPE(WeftSymbolBanner, weft_symbol_banner, GTK_TYPE_BOX)

/* The system's own libraries are stripped as a rule, so any other trouble is more likely the user's. */
static const WeftModuleProblem *
find_worst(const WeftEdition *edition)
{
    static const int ranks[] = {
        [WEFT_MODULE_REFUSED] = 3, [WEFT_MODULE_UNREADABLE] = 2, [WEFT_MODULE_MISSING] = 1, [WEFT_MODULE_STRIPPED] = 0};
    const WeftModuleProblem *worst = NULL;

    for (guint i = 0; i < edition->symbol_problems->len; i++) {
        const WeftModuleProblem *problem = edition->symbol_problems->pdata[i];

        if (worst == NULL || ranks[problem->trouble] > ranks[worst->trouble])
            worst = problem;
    }
    return worst;
}

static char *
dup_text(const WeftEdition *edition, const WeftModuleProblem *problem)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (problem != NULL) {
        g_autofree char *name = g_path_get_basename(problem->path);

        if (problem->build_id != NULL && problem->trouble != WEFT_MODULE_REFUSED)
            g_string_printf(text, _("No symbols for %s (build id %s): %s."), name, problem->build_id, problem->reason);
        else
            g_string_printf(text, _("No symbols for %s: %s."), name, problem->reason);
    }
    if (edition->symbol_warnings[0] != NULL)
        g_string_append_printf(text, "%s%s.", text->len > 0 ? " " : "", edition->symbol_warnings[0]);
    return weft_text_dup_printable(text->str);
}

static void
update(WeftSymbolBanner *self)
{
    const WeftEdition *edition = weft_document_get_edition(self->document);
    const WeftModuleProblem *problem = find_worst(edition);
    guint n_problems = edition->symbol_problems->len;
    g_autofree char *text = dup_text(edition, problem);
    g_autofree char *more = n_problems > 1 ? g_strdup_printf(_("Show All %u…"), n_problems) : g_strdup(_("Symbols…"));

    gtk_label_set_text(self->text, text);
    weft_widget_set_tooltip(GTK_WIDGET(self->text), text);
    gtk_button_set_label(self->more, more);
    gtk_widget_set_visible(self->locate, problem != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self), *text != '\0' && g_strcmp0(text, self->dismissed_text) != 0);
}

static void
on_locate(WeftSymbolBanner *self)
{
    weft_symbol_chooser_show(GTK_WIDGET(self), weft_library_get_symbols(weft_document_get_library(self->document)),
                             WEFT_CHOOSE_SYMBOL_FILES, find_worst(weft_document_get_edition(self->document))->path);
}

static void
on_dismiss(WeftSymbolBanner *self)
{
    g_free(self->dismissed_text);
    self->dismissed_text = g_strdup(gtk_label_get_text(self->text));
    update(self);
}

static void
weft_symbol_banner_finalize(GObject *object)
{
    g_object_unref(WEFT_SYMBOL_BANNER(object)->document);
    g_free(WEFT_SYMBOL_BANNER(object)->dismissed_text);
    G_OBJECT_CLASS(weft_symbol_banner_parent_class)->finalize(object);
}

static void
weft_symbol_banner_class_init(WeftSymbolBannerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_symbol_banner_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/symbol-banner.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftSymbolBanner, text);
    gtk_widget_class_bind_template_child(widget_class, WeftSymbolBanner, locate);
    gtk_widget_class_bind_template_child(widget_class, WeftSymbolBanner, more);
    gtk_widget_class_bind_template_callback(widget_class, on_locate);
    gtk_widget_class_bind_template_callback(widget_class, on_dismiss);
}

static void
weft_symbol_banner_init(WeftSymbolBanner *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
weft_symbol_banner_new(WeftDocument *document)
{
    WeftSymbolBanner *self = g_object_new(WEFT_TYPE_SYMBOL_BANNER, NULL);

    self->document = g_object_ref(document);
    g_signal_connect_object(document, "scene-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
    return GTK_WIDGET(self);
}
