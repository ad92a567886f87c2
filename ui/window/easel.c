#include "easel.h"

#include "fonts.h"

#include <adwaita.h>

struct _WeftEasel {
    GtkWidget parent;
    GskRenderNode *picture;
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
weft_widget_get_fonts(GtkWidget *widget)
{
    GObject *display = G_OBJECT(gtk_widget_get_display(widget));
    int scale = gtk_widget_get_scale_factor(widget);
    char key[32];

    g_snprintf(key, sizeof key, "weft-fonts-%d", scale);
    if (g_object_get_data(display, key) == NULL)
        g_object_set_data_full(display, key, create_fonts(widget, scale), (GDestroyNotify)weft_fonts_free);
    return g_object_get_data(display, key);
}

static GskRenderNode *
wrap_as_texture(cairo_surface_t *surface, const graphene_rect_t *bounds)
{
    int height = cairo_image_surface_get_height(surface);
    gsize stride = (gsize)cairo_image_surface_get_stride(surface);
    g_autoptr(GBytes) bytes =
        g_bytes_new_with_free_func(cairo_image_surface_get_data(surface), stride * (gsize)height,
                                   (GDestroyNotify)cairo_surface_destroy, cairo_surface_reference(surface));
    g_autoptr(GdkTexture) texture =
        gdk_memory_texture_new(cairo_image_surface_get_width(surface), height, GDK_MEMORY_DEFAULT, bytes, stride);

    return gsk_texture_node_new(texture, bounds);
}

static GskRenderNode *
wrap_as_drawing(cairo_surface_t *surface, const graphene_rect_t *bounds)
{
    GskRenderNode *node = gsk_cairo_node_new(bounds);
    cairo_t *cr = gsk_cairo_node_get_draw_context(node);

    cairo_set_source_surface(cr, surface, 0, 0);
    cairo_paint(cr);
    cairo_destroy(cr);
    return node;
}

/* The software renderer converts every pixel of every texture at each frame, by way of floats, however little of the
 * window has changed. Of a drawing it copies only what it needs. */
static GskRenderNode *
paint_picture(WeftEasel *self, int width, int height)
{
    GskRenderer *renderer = gtk_native_get_renderer(gtk_widget_get_native(GTK_WIDGET(self)));
    int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height);
    g_autoptr(cairo_surface_t) surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width * scale, height * scale);
    WeftCanvas *canvas =
        weft_canvas_new(surface, width, height, weft_theme_get_palette(), weft_widget_get_fonts(GTK_WIDGET(self)));

    g_signal_emit(self, paint_signal, 0, canvas);
    weft_canvas_free(canvas);
    return GSK_IS_CAIRO_RENDERER(renderer) ? wrap_as_drawing(surface, &bounds) : wrap_as_texture(surface, &bounds);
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
    gtk_snapshot_append_node(snapshot, self->picture);
}

static void
weft_easel_size_allocate(GtkWidget *widget, int width, int height, G_GNUC_UNUSED int baseline)
{
    WeftEasel *self = WEFT_EASEL(widget);
    graphene_rect_t bounds = {0};

    if (self->picture != NULL)
        gsk_render_node_get_bounds(self->picture, &bounds);
    if (self->picture != NULL && (int)bounds.size.width == width && (int)bounds.size.height == height)
        return;
    weft_easel_invalidate(self);
    g_signal_emit(self, resized_signal, 0);
}

static void
weft_easel_finalize(GObject *object)
{
    g_clear_pointer(&WEFT_EASEL(object)->picture, gsk_render_node_unref);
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
    g_clear_pointer(&self->picture, gsk_render_node_unref);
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
