#include "highlighting.h"

#include "turns.h"

#include <adwaita.h>

#define LANGUAGE_KEY "weft-language"
#define FIRST_CHARACTERS 8000

void
weft_highlighting_hasten(GtkTextBuffer *buffer)
{
    GtkTextIter start, end;

    gtk_text_buffer_get_start_iter(buffer, &start);
    gtk_text_buffer_get_iter_at_offset(buffer, &end, FIRST_CHARACTERS);
    gtk_source_buffer_ensure_highlight(GTK_SOURCE_BUFFER(buffer), &start, &end);
}

static void
follow_style(GtkSourceBuffer *buffer)
{
    const char *name = adw_style_manager_get_dark(adw_style_manager_get_default()) ? "Adwaita-dark" : "Adwaita";

    gtk_source_buffer_set_style_scheme(
        buffer, gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(), name));
}

static GtkSourceLanguage *
find_language(GtkSourceBuffer *buffer)
{
    return gtk_source_language_manager_get_language(gtk_source_language_manager_get_default(),
                                                    g_object_get_data(G_OBJECT(buffer), LANGUAGE_KEY));
}

static gboolean
compile_language(GtkSourceBuffer *buffer)
{
    gtk_source_buffer_set_language(buffer, find_language(buffer));
    weft_highlighting_hasten(GTK_TEXT_BUFFER(buffer));
    return G_SOURCE_REMOVE;
}

/* The first search reads the head of every language's file, which takes as long as compiling one. */
static gboolean
list_languages(GtkSourceBuffer *buffer)
{
    if (find_language(buffer) != NULL)
        weft_take_turn(G_PRIORITY_HIGH_IDLE, G_CALLBACK(compile_language), G_OBJECT(buffer));
    return G_SOURCE_REMOVE;
}

GtkTextBuffer *
weft_highlighting_new_buffer(const char *language)
{
    GtkSourceBuffer *buffer = gtk_source_buffer_new(NULL);

    g_object_set_data(G_OBJECT(buffer), LANGUAGE_KEY, (gpointer)language);
    weft_take_turn(G_PRIORITY_HIGH_IDLE, G_CALLBACK(list_languages), G_OBJECT(buffer));
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(follow_style), buffer,
                            G_CONNECT_SWAPPED);
    follow_style(buffer);
    return GTK_TEXT_BUFFER(buffer);
}
