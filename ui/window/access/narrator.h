/* narrator.h: tells screen readers what a painted view shows. GTK 4.8 exposes only widgets and has no announcements.
 * So the rows in sight get blank widgets that stand for them, and the view's own name, which is spoken whenever it
 * changes under the focus, says what is selected. */
#pragma once

#include "description.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_NARRATOR (weft_narrator_get_type())
G_DECLARE_FINAL_TYPE(WeftNarrator, weft_narrator, WEFT, NARRATOR, GtkWidget)

typedef struct {
    const char *text;
    int y, height;
    guint64 position, n_rows; /* from 0, among all that can be scrolled to */
    guint level;              /* from 1; or 0 outside a tree */
    gboolean is_selected;
    gboolean can_fold, is_folded;
} WeftSpokenRow;

/* Passes the view's name and its rows in sight to the functions below. */
typedef void (*WeftNarrateFunc)(GtkWidget *view, WeftNarrator *narrator);

/* Adds a child to @view, which has a bin layout and unparents its children. @narrate is called a moment after the
 * window has drawn, so that a held key is not spoken step by step. */
void weft_narrator_attach(GtkWidget *view, WeftNarrateFunc narrate);

void weft_narrator_add_row(WeftNarrator *self, const WeftSpokenRow *row);

/* @current and @description may be NULL. */
void weft_narrator_say(WeftNarrator *self, const char *title, const char *current, const WeftDescription *description);

/* Gives each button that shows only an icon its tooltip as a name, in all windows from now on. */
void weft_name_icon_buttons(void);
