/* draft.h: the text of one file as it is being edited. It follows the file until there is something to lose.
 *
 * "changed" tells of a new state, and "saved" of a save that worked. */
#pragma once

#include "text-file.h"

#include <gtksourceview/gtksource.h>

#define WEFT_TYPE_DRAFT (weft_draft_get_type())
G_DECLARE_FINAL_TYPE(WeftDraft, weft_draft, WEFT, DRAFT, GObject)

typedef struct {
    char *path;
    char *original;        /* the file that it starts as a copy of, until it is saved; or NULL */
    gboolean is_ready;     /* the buffer has its first text */
    gboolean is_new;       /* it has yet to be saved for the first time */
    gboolean has_conflict; /* the file has changed under unsaved text */
    char *trouble;         /* why the last read or write failed, or NULL */
    WeftTextForm form;
} WeftDraftState;

/* @original may be NULL. Starts reading. */
WeftDraft *weft_draft_new(const char *path, const char *original);
WeftDraft *weft_draft_new_with_text(const char *path, const char *text);

GtkTextBuffer *weft_draft_get_buffer(WeftDraft *self);
const WeftDraftState *weft_draft_get_state(WeftDraft *self);
char *weft_draft_dup_text(WeftDraft *self);
gboolean weft_draft_is_modified(WeftDraft *self);

/* Looks whether the file has changed. */
void weft_draft_refresh(WeftDraft *self);

/* Writes nothing over a change that it has not seen: that becomes a conflict. */
void weft_draft_save(WeftDraft *self);

/* Ends a conflict, by saving over the file or by taking its text, which can be undone. */
void weft_draft_resolve(WeftDraft *self, gboolean keeps_own);
