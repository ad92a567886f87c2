#include "group.h"

#include "text.h"
#include "toolkit.h"

GtkBox *
weft_group_add(GtkBox *parent, const char *title, gboolean is_open)
{
    GtkWidget *group = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *whole = g_object_new(GTK_TYPE_EXPANDER, "label", title, "child", group, "expanded", is_open,
                                    "focus-on-click", FALSE, NULL);

    /* A folded expander is not its child's parent, yet it would offer that the focus. */
    g_object_set_data(G_OBJECT(group), "weft-whole", whole);
    g_object_bind_property(whole, "expanded", group, "visible", G_BINDING_SYNC_CREATE);
    gtk_box_append(parent, whole);
    return GTK_BOX(group);
}

GtkWidget *
weft_group_get_whole(GtkBox *group)
{
    return g_object_get_data(G_OBJECT(group), "weft-whole");
}

GtkWidget *
weft_group_line_new(const char *text, const char *style)
{
    g_autofree char *printable = weft_text_dup_printable(text);

    return g_object_new(GTK_TYPE_LABEL, "label", printable, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                        "max-width-chars", 1, "css-classes", (const char *[]){style, NULL}, NULL);
}

GtkWidget *
weft_group_paragraph_new(const char *text, const char *style, int max_lines)
{
    GtkWidget *label = weft_group_line_new(text, style);

    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_END, "lines", max_lines, NULL);
    return weft_label_wrap(label);
}

GtkWidget *
weft_group_item_new(const char *title, const char *detail)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);

    gtk_box_append(GTK_BOX(box), weft_group_line_new(title, NULL));
    gtk_box_append(GTK_BOX(box), weft_group_line_new(detail, "detail"));
    return box;
}
