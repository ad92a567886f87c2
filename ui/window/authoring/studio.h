/* studio.h: a window's part in writing analyses: its editor pane, its manager, and the actions that bring them up. */
#pragma once

#include "document.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_STUDIO (weft_studio_get_type())
G_DECLARE_FINAL_TYPE(WeftStudio, weft_studio, WEFT, STUDIO, GObject)

/* The editor is made when it is first needed, as the end child of @paned, which must outlive the studio. */
WeftStudio *weft_studio_new(GtkPaned *paned, WeftLibrary *library);
void weft_studio_set_document(WeftStudio *self, WeftDocument *document);

/* Adds it to the library. With no trace open to show it on, it opens in the editor. */
void weft_studio_add_file(WeftStudio *self, const char *path);

/* win.analyses, win.save-analysis, win.new-analysis (a kind of template), win.edit-analysis (a path, a line and a
 * column) or win.show-analysis (the same, but the keyboard stays where it is). */
void weft_studio_activate(WeftStudio *self, const char *action, GVariant *parameter);

/* Whether the window may close. If not, the user is asked, and it closes later. */
gboolean weft_studio_release(WeftStudio *self);
