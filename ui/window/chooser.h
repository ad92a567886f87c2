/* chooser.h: asks for files or folders, and passes their paths to an action as "aay". One at a time for a window. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    const char *title;
    GtkFileChooserAction kind;
    const char *action;
    gboolean takes_several;
    const char *suffix; /* these may be NULL: the only kind of file to show, and its name */
    const char *suffix_title;
    const char *suggestion; /* the path to save to */
} WeftChoice;

/* Over the window of @widget, from which the action is run if it is still there. */
void weft_chooser_show(GtkWidget *widget, const WeftChoice *choice);

/* Of GFile. One with no path is named by its URI, so that the failure says what it was. */
GStrv weft_files_dup_paths(const GSList *files);

/* @cause is plain text. */
void weft_complain(GtkWindow *window, const char *heading, const char *cause);
