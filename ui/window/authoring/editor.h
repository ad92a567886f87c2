/* editor.h: the pane in which one analysis file at a time is written. It hides while it has none. */
#pragma once

#include "document.h"
#include "draft.h"

#define WEFT_TYPE_EDITOR (weft_editor_get_type())
G_DECLARE_FINAL_TYPE(WeftEditor, weft_editor, WEFT, EDITOR, GtkBox)

WeftEditor *weft_editor_new(WeftLibrary *library);

/* Whose runs it reports on, and whose names it completes; or NULL. */
void weft_editor_set_document(WeftEditor *self, WeftDocument *document);

/* Whether the text may go. If not, it asks the user, and activates @action with @parameter (or NULL) once it may. */
gboolean weft_editor_release(WeftEditor *self, const char *action, GVariant *parameter);

/* Whether opening @path would keep the text that is there. */
gboolean weft_editor_has_open(WeftEditor *self, const char *path);

/* These drop the text that is there, so release it first. A shipped file opens as a copy, and a line of 0 leaves the
 * cursor be. */
void weft_editor_open(WeftEditor *self, const char *path, WeftXmlPlace place);
void weft_editor_open_template(WeftEditor *self, const char *kind);

/* NULL while it has no file. */
WeftDraft *weft_editor_get_draft(WeftEditor *self);
