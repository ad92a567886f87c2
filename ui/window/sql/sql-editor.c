#include "sql-editor.h"

#include "highlighting.h"

#include <glib/gi18n.h>

#define MISTAKE_TAG "mistake"
#define MARGIN 6

static void
forget_mistake(GtkTextBuffer *buffer)
{
    GtkTextIter start, end;

    gtk_text_buffer_get_bounds(buffer, &start, &end);
    gtk_text_buffer_remove_tag_by_name(buffer, MISTAKE_TAG, &start, &end);
}

GtkTextView *
weft_sql_editor_new(void)
{
    g_autoptr(GtkTextBuffer) buffer = weft_highlighting_new_buffer("sql");
    GtkTextView *editor = g_object_new(GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "name", "sql-editor", "monospace", TRUE,
                                       "accepts-tab", FALSE, "auto-indent", TRUE, "wrap-mode", GTK_WRAP_WORD_CHAR,
                                       "left-margin", MARGIN, "right-margin", MARGIN, "top-margin", MARGIN, NULL);

    gtk_text_buffer_create_tag(buffer, MISTAKE_TAG, "underline", PANGO_UNDERLINE_ERROR, "underline-rgba",
                               &(GdkRGBA){0.88f, 0.11f, 0.14f, 1}, "background-rgba",
                               &(GdkRGBA){0.88f, 0.11f, 0.14f, 0.2f}, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(editor), GTK_ACCESSIBLE_PROPERTY_LABEL, _("SQL query"), -1);
    g_signal_connect(buffer, "changed", G_CALLBACK(forget_mistake), NULL);
    return editor;
}

char *
weft_sql_editor_dup_text(GtkTextView *editor)
{
    GtkTextIter start, end;

    gtk_text_buffer_get_bounds(gtk_text_view_get_buffer(editor), &start, &end);
    return gtk_text_iter_get_slice(&start, &end);
}

void
weft_sql_editor_set_text(GtkTextView *editor, const char *text)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(editor);
    GtkTextIter start, end;

    gtk_text_buffer_begin_user_action(buffer);
    gtk_text_buffer_get_bounds(buffer, &start, &end);
    gtk_text_buffer_delete(buffer, &start, &end);
    gtk_text_buffer_insert(buffer, &start, text, -1);
    gtk_text_buffer_end_user_action(buffer);
}

void
weft_sql_editor_point_at(GtkTextView *editor, WeftFilterSpan place)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(editor);
    g_autofree char *text = weft_sql_editor_dup_text(editor);
    GtkTextIter start, end;

    gtk_text_buffer_get_iter_at_offset(buffer, &start, (int)g_utf8_strlen(text, (gssize)place.start));
    gtk_text_buffer_get_iter_at_offset(buffer, &end, (int)g_utf8_strlen(text, (gssize)place.end));
    gtk_text_buffer_apply_tag_by_name(buffer, MISTAKE_TAG, &start, &end);
    gtk_text_buffer_place_cursor(buffer, &end);
    gtk_text_view_scroll_mark_onscreen(editor, gtk_text_buffer_get_insert(buffer));
}
