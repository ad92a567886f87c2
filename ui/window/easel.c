#include "easel.h"

#include "fonts.h"

#include <adwaita.h>

struct _WeftEasel {
    GtkWidget parent;
    GdkTexture *picture;
};

G_DEFINE_FINAL_TYPE(WeftEasel, weft_easel, GTK_TYPE_WIDGET)

static guint paint_signal, resized_signal;

static WeftFonts *
create_fonts(GtkWidget *widget, int scale)
{
    g_autofree char *name = NULL;

    g_object_get(gtk_widget_get_settings(widget), "gtk-font-name", &name, NULL);

    PangoFontDescription *description = pango_font_description_from_string(name != NULL ? name : "");
    WeftFonts *fonts = weft_fonts_new(pango_font_description_get_family(description), scale);

    pango_font_description_free(description);
    return fonts;
}

WeftFonts *
weft_easel_get_fonts(WeftEasel *self)
{
    GObject *display = G_OBJECT(gtk_widget_get_display(GTK_WIDGET(self)));
    int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    char key[32];

    g_snprintf(key, sizeof key, "weft-fonts-%d", scale);
    if (g_object_get_data(display, key) == NULL)
        g_object_set_data_full(display, key, create_fonts(GTK_WIDGET(self), scale), (GDestroyNotify)weft_fonts_free);
    return g_object_get_data(display, key);
}

static GdkTexture *
paint_picture(WeftEasel *self, int width, int height)
{
    int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    gsize stride = (gsize)(width * scale) * sizeof(guint32), size = stride * (gsize)(height * scale);
    guint8 *pixels = g_malloc(size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(pixels, size);
    g_autoptr(cairo_surface_t) surface =
        cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_ARGB32, width * scale, height * scale, (int)stride);
    WeftCanvas *canvas = weft_canvas_new(surface, width, height, weft_theme_get_palette(), weft_easel_get_fonts(self));

    g_signal_emit(self, paint_signal, 0, canvas);
    weft_canvas_free(canvas);
    return gdk_memory_texture_new(width * scale, height * scale, GDK_MEMORY_DEFAULT, bytes, stride);
}

static void
weft_easel_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    WeftEasel *self = WEFT_EASEL(widget);
    int width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);

    if (width <= 0 || height <= 0)
        return;
    if (self->picture == NULL)
        self->picture = paint_picture(self, width, height);
    gtk_snapshot_append_texture(snapshot, self->picture, &GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height));
}

static void
weft_easel_size_allocate(GtkWidget *widget, int width, int height, G_GNUC_UNUSED int baseline)
{
    WeftEasel *self = WEFT_EASEL(widget);
    int scale = gtk_widget_get_scale_factor(widget);

    if (self->picture != NULL && gdk_texture_get_width(self->picture) == width * scale &&
        gdk_texture_get_height(self->picture) == height * scale)
        return;
    weft_easel_invalidate(self);
    g_signal_emit(self, resized_signal, 0);
}

static void
weft_easel_finalize(GObject *object)
{
    g_clear_object(&WEFT_EASEL(object)->picture);
    G_OBJECT_CLASS(weft_easel_parent_class)->finalize(object);
}

static void
weft_easel_class_init(WeftEaselClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_easel_finalize;
    GTK_WIDGET_CLASS(class)->snapshot = weft_easel_snapshot;
    GTK_WIDGET_CLASS(class)->size_allocate = weft_easel_size_allocate;
    paint_signal =
        g_signal_new("paint", WEFT_TYPE_EASEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
    resized_signal = g_signal_new("resized", WEFT_TYPE_EASEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_easel_init(WeftEasel *self)
{
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(weft_easel_invalidate), NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(weft_easel_invalidate), self,
                            G_CONNECT_SWAPPED);
}

WeftEasel *
weft_easel_new(GCallback paint, gpointer owner)
{
    WeftEasel *self = g_object_new(WEFT_TYPE_EASEL, NULL);

    g_signal_connect_swapped(self, "paint", paint, owner);
    return self;
}

void
weft_easel_invalidate(WeftEasel *self)
{
    g_clear_object(&self->picture);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

const WeftPalette *
weft_theme_get_palette(void)
{
    return weft_palette_get(adw_style_manager_get_dark(adw_style_manager_get_default()));
}

GdkRGBA
weft_colour_to_rgba(WeftColour colour, float alpha)
{
    return (GdkRGBA){(float)(colour >> 16 & 0xff) / 255, (float)(colour >> 8 & 0xff) / 255,
                     (float)(colour & 0xff) / 255, alpha};
}

void
weft_widget_unparent_children(GtkWidget *widget)
{
    while (gtk_widget_get_first_child(widget) != NULL)
        gtk_widget_unparent(gtk_widget_get_first_child(widget));
}
