/* sql-editor.h: where a query is typed. */
#pragma once

#include "filter.h"

#include <gtk/gtk.h>

GtkTextView *weft_sql_editor_new(void);

char *weft_sql_editor_dup_text(GtkTextView *editor);

/* It can be undone. */
void weft_sql_editor_set_text(GtkTextView *editor, const char *text);

/* Underlines @place until the next edit, and puts the cursor there. */
void weft_sql_editor_point_at(GtkTextView *editor, WeftFilterSpan place);
