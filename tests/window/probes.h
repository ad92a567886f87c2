/* probes.h: finds and reads the rows, cells and facts that the window under test shows. A view is named by its id, and
 * a row by its name or its note. */
#pragma once

#include "driver.h"
#include "row-list.h"

WeftStrip get_strip(GtkWidget *widget);
const WeftRowList *get_rows(const char *view);
guint find_row(const char *view, const char *name);

/* The middle of a row, which must be in sight. */
int locate_row(const char *view, const char *name);

const char *get_focused_tid(void);
void click_row(const char *view, const char *name, gint64 offset_ns);
gboolean details_say(const char *text);
void show_page(const char *title);

/* @position counts the rows in sight; the titles are at -1. */
void point_at_cell(const char *page, int position, const char *column);
void click_cell(const char *page, int position, const char *column);

gboolean shows_whole_trace(void);

/* A dialog that shows, or NULL. */
GtkWidget *find_other_window(void);

/* The first two then press @keys. */
void type_text(const char *text, const char *keys);
void type_filter(const char *text, const char *keys);

/* Opens a prompt with @key, types @text and takes the first answer. */
void answer_prompt(const char *key, const char *text);
void run_command(const char *words);

/* What the clipboard holds. */
char *paste_text(void);
GdkTexture *paste_picture(void);

/* In the section that holds @view, such as a button of its heading. */
GtkWidget *find_in_section(const char *view, const char *name);
