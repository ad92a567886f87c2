#include "remark.h"

#include <glib/gi18n.h>

#define LEAST_MS 2500
#define MS_PER_CHARACTER 30
#define MAX_LINE_CHARS 90

struct _WeftRemark {
    GtkBox parent;
    GtkLabel *label;
    GtkWidget *button;
    char *held; /* or NULL */
    guint source;
};

G_DEFINE_FINAL_TYPE(WeftRemark, weft_remark, GTK_TYPE_BOX)

static guint cancelled_signal;

/* A label that wraps by itself is laid out a hundred times over in an overlay, which takes several frames' time. */
static char *
dup_lines(const char *text)
{
    char *lines = g_strdup(text), *space = NULL;
    const char *start = lines;

    for (char *at = lines; *at != '\0'; at++) {
        if (*at == ' ')
            space = at;
        else if (*at == '\n')
            start = at + 1;
        if (space != NULL && space > start && g_utf8_pointer_to_offset(start, at) >= MAX_LINE_CHARS) {
            *space = '\n';
            start = space + 1;
        }
    }
    return lines;
}

/* With NULL for @text, it goes back to what is held. Without a button it lets clicks through. */
static void
show_text(WeftRemark *self, const char *text)
{
    gboolean shows_held = text == NULL && self->held != NULL;
    g_autofree char *lines = dup_lines(shows_held ? self->held : text != NULL ? text : "");

    g_clear_handle_id(&self->source, g_source_remove);
    gtk_label_set_text(self->label, lines);
    gtk_widget_set_visible(self->button, shows_held);
    gtk_widget_set_can_target(GTK_WIDGET(self), shows_held);
    gtk_widget_set_visible(GTK_WIDGET(self), text != NULL || shows_held);
}

static void
on_read(gpointer data)
{
    WeftRemark *self = data;

    self->source = 0;
    show_text(self, NULL);
}

void
weft_remark_say(WeftRemark *self, const char *text)
{
    show_text(self, text);
    self->source = g_timeout_add_once(LEAST_MS + (guint)strlen(text) * MS_PER_CHARACTER, on_read, self);
}

void
weft_remark_hold(WeftRemark *self, const char *text)
{
    g_free(self->held);
    self->held = g_strdup(text);
    show_text(self, NULL);
}

void
weft_remark_release(WeftRemark *self)
{
    g_clear_pointer(&self->held, g_free);
    if (self->source == 0)
        show_text(self, NULL);
}

static void
on_cancel(WeftRemark *self)
{
    weft_remark_release(self);
    g_signal_emit(self, cancelled_signal, 0);
}

static void
weft_remark_dispose(GObject *object)
{
    g_clear_handle_id(&WEFT_REMARK(object)->source, g_source_remove);
    g_clear_pointer(&WEFT_REMARK(object)->held, g_free);
    G_OBJECT_CLASS(weft_remark_parent_class)->dispose(object);
}

static void
weft_remark_class_init(WeftRemarkClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_remark_dispose;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "toast");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_ALERT);
    cancelled_signal =
        g_signal_new("cancelled", WEFT_TYPE_REMARK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_remark_init(WeftRemark *self)
{
    self->label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "css-classes",
                               (const char *[]){"heading", NULL}, NULL);
    self->button = g_object_new(GTK_TYPE_BUTTON, "label", _("Cancel"), "focus-on-click", FALSE, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->label));
    gtk_box_append(GTK_BOX(self), self->button);
    g_signal_connect_swapped(self->button, "clicked", G_CALLBACK(on_cancel), self);
}

WeftRemark *
weft_remark_new(GtkOverlay *overlay)
{
    WeftRemark *self =
        g_object_new(WEFT_TYPE_REMARK, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_END, "visible", FALSE, NULL);

    gtk_overlay_add_overlay(overlay, GTK_WIDGET(self));
    return self;
}
