/* group.h: what the lists of the sidebar are made of. Texts may be any bytes, and are never markup. */
#pragma once

#include <gtk/gtk.h>

/* Appends a heading that folds the box that it returns. */
GtkBox *weft_group_add(GtkBox *parent, const char *title, gboolean is_open);

/* The heading and the box together. */
GtkWidget *weft_group_get_whole(GtkBox *group);

/* One line, cut in the middle if need be. @style is a CSS class, or NULL. */
GtkWidget *weft_group_line_new(const char *text, const char *style);

/* Wrapped, over @max_lines at most. */
GtkWidget *weft_group_paragraph_new(const char *text, const char *style, int max_lines);

/* A line with a dim one beneath. */
GtkWidget *weft_group_item_new(const char *title, const char *detail);
