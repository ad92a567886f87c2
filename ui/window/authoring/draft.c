#include "draft.h"

#include "errors.h"
#include "highlighting.h"
#include "job.h"

#include <errno.h>

/* Reads the file and, if there is @text and the file is as @known, writes that. */
typedef struct {
    WeftJob base;
    char *path;
    GBytes *known;
    char *text;
    WeftTextForm form;
    guint n_edits;

    GBytes *found;
    gboolean is_written;
    GError *error;
} Visit;

struct _WeftDraft {
    GObject parent;
    WeftDraftState state;
    GtkTextBuffer *buffer;
    guint n_edits;
    GBytes *known; /* what the file held when it was last read or written; NULL if there was none */
    GBytes *rival; /* what it holds, in a conflict */

    WeftJobQueue *jobs;
    gboolean is_visiting, owes_refresh, owes_save;
};

G_DEFINE_FINAL_TYPE(WeftDraft, weft_draft, G_TYPE_OBJECT)

static guint changed_signal, saved_signal;

static void visit_if_owed(WeftDraft *self);

static gboolean
are_same(GBytes *a, GBytes *b)
{
    return a != NULL && b != NULL ? g_bytes_equal(a, b) : a == b;
}

static void
set_bytes(GBytes **slot, GBytes *bytes)
{
    g_autoptr(GBytes) old = *slot;

    *slot = bytes != NULL ? g_bytes_ref(bytes) : NULL;
}

static void
set_trouble(WeftDraft *self, const GError *error)
{
    g_free(self->state.trouble);
    self->state.trouble = error != NULL ? g_strdup(error->message) : NULL;
}

/* Replaces only what differs, so that the cursor, the marks and the scroll stay where they can. */
static void
replace_text(WeftDraft *self, const char *text)
{
    g_autofree char *old = weft_draft_dup_text(self);
    const char *from = old, *old_end = old + strlen(old), *new_end = text + strlen(text);
    GtkTextIter start, end;

    for (; *text != '\0' && g_utf8_get_char(from) == g_utf8_get_char(text); text = g_utf8_next_char(text))
        from = g_utf8_next_char(from);
    while (old_end > from && new_end > text &&
           g_utf8_get_char(g_utf8_prev_char(old_end)) == g_utf8_get_char(g_utf8_prev_char(new_end))) {
        old_end = g_utf8_prev_char(old_end);
        new_end = g_utf8_prev_char(new_end);
    }
    gtk_text_buffer_get_iter_at_offset(self->buffer, &start, (int)g_utf8_pointer_to_offset(old, from));
    gtk_text_buffer_get_iter_at_offset(self->buffer, &end, (int)g_utf8_pointer_to_offset(old, old_end));
    gtk_text_buffer_begin_user_action(self->buffer);
    gtk_text_buffer_delete(self->buffer, &start, &end);
    gtk_text_buffer_insert(self->buffer, &start, text, (int)(new_end - text));
    gtk_text_buffer_end_user_action(self->buffer);
}

static void
take_text(WeftDraft *self, const char *text)
{
    GtkTextIter start;

    if (self->state.is_ready) {
        replace_text(self, text);
    } else {
        gtk_text_buffer_begin_irreversible_action(self->buffer);
        gtk_text_buffer_set_text(self->buffer, text, -1);
        gtk_text_buffer_end_irreversible_action(self->buffer);
        gtk_text_buffer_get_start_iter(self->buffer, &start);
        gtk_text_buffer_place_cursor(self->buffer, &start);
    }
    gtk_text_buffer_set_modified(self->buffer, FALSE);
    self->state.is_ready = TRUE;
}

static void
take_bytes(WeftDraft *self, GBytes *bytes)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = weft_text_decode(bytes, &self->state.form, &error);

    set_trouble(self, error);
    if (text == NULL)
        return;
    if (self->state.is_ready || self->state.original == NULL) {
        set_bytes(&self->known, bytes);
        self->state.is_new = FALSE;
        g_clear_pointer(&self->state.original, g_free);
    }
    take_text(self, text);
}

static void
run_visit(WeftJob *job)
{
    Visit *visit = (Visit *)job;

    if (!weft_text_file_read(visit->path, &visit->found, &visit->error) || visit->text == NULL ||
        (visit->found != NULL && !are_same(visit->found, visit->known)))
        return;

    g_autoptr(GBytes) bytes = weft_text_encode(visit->text, visit->form, &visit->error);

    visit->is_written = bytes != NULL && weft_text_file_write(visit->path, bytes, &visit->error);
    if (visit->is_written)
        set_bytes(&visit->found, bytes);
}

static void
note_write(WeftDraft *self, const Visit *visit)
{
    set_bytes(&self->known, visit->found);
    set_trouble(self, NULL);
    g_clear_pointer(&self->state.original, g_free);
    self->state.is_new = self->state.has_conflict = FALSE;
    if (self->n_edits == visit->n_edits)
        gtk_text_buffer_set_modified(self->buffer, FALSE);
}

static void
note_read(WeftDraft *self, Visit *visit)
{
    self->state.has_conflict = FALSE;
    if (!self->state.is_ready && visit->found == NULL) {
        weft_error_set_from_errno(&visit->error, ENOENT, visit->path);
        set_trouble(self, visit->error);
    } else if (are_same(visit->found, self->known)) {
        return;
    } else if (visit->found == NULL) {
        /* The file is gone, so the text here may be all that is left of it. */
        set_bytes(&self->known, NULL);
        gtk_text_buffer_set_modified(self->buffer, TRUE);
    } else if (visit->text != NULL || weft_draft_is_modified(self)) {
        set_bytes(&self->rival, visit->found);
        self->state.has_conflict = TRUE;
    } else {
        take_bytes(self, visit->found);
    }
}

static void
finish_visit(WeftJob *job, GObject *owner)
{
    g_autoptr(WeftDraft) self = g_object_ref(WEFT_DRAFT(owner));
    Visit *visit = (Visit *)job;

    self->is_visiting = FALSE;
    if (visit->error != NULL)
        set_trouble(self, visit->error);
    else if (visit->is_written)
        note_write(self, visit);
    else
        note_read(self, visit);
    visit_if_owed(self);
    g_signal_emit(self, changed_signal, 0);
    if (visit->is_written)
        g_signal_emit(self, saved_signal, 0);
}

static void
clear_visit(WeftJob *job)
{
    Visit *visit = (Visit *)job;

    g_free(visit->path);
    g_free(visit->text);
    set_bytes(&visit->known, NULL);
    set_bytes(&visit->found, NULL);
    g_clear_error(&visit->error);
}

static void
visit_if_owed(WeftDraft *self)
{
    static const WeftJobClass class = {run_visit, finish_visit, clear_visit};
    const WeftDraftState *state = &self->state;

    if (self->is_visiting || (!self->owes_refresh && !self->owes_save))
        return;

    Visit *visit = g_new(Visit, 1);

    *visit = (Visit){{&class},
                     g_strdup(!state->is_ready && state->original != NULL ? state->original : state->path),
                     .text = self->owes_save ? weft_draft_dup_text(self) : NULL,
                     .form = state->form,
                     .n_edits = self->n_edits};
    set_bytes(&visit->known, self->known);
    self->is_visiting = TRUE;
    self->owes_refresh = self->owes_save = FALSE;
    weft_job_queue_take(self->jobs, &visit->base);
}

void
weft_draft_refresh(WeftDraft *self)
{
    self->owes_refresh = TRUE;
    visit_if_owed(self);
}

void
weft_draft_save(WeftDraft *self)
{
    self->owes_save = self->state.is_ready;
    visit_if_owed(self);
}

void
weft_draft_resolve(WeftDraft *self, gboolean keeps_own)
{
    if (!self->state.has_conflict)
        return;
    self->state.has_conflict = FALSE;
    if (keeps_own) {
        set_bytes(&self->known, self->rival);
        weft_draft_save(self);
    } else {
        take_bytes(self, self->rival);
    }
    g_signal_emit(self, changed_signal, 0);
}

static void
on_edited(WeftDraft *self)
{
    self->n_edits++;
}

static void
on_modified_changed(WeftDraft *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static void
weft_draft_finalize(GObject *object)
{
    WeftDraft *self = WEFT_DRAFT(object);

    weft_job_queue_free(self->jobs);
    g_object_unref(self->buffer);
    set_bytes(&self->known, NULL);
    set_bytes(&self->rival, NULL);
    g_free(self->state.path);
    g_free(self->state.original);
    g_free(self->state.trouble);
    G_OBJECT_CLASS(weft_draft_parent_class)->finalize(object);
}

static void
weft_draft_class_init(WeftDraftClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_draft_finalize;
    changed_signal = g_signal_new("changed", WEFT_TYPE_DRAFT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    saved_signal = g_signal_new("saved", WEFT_TYPE_DRAFT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_draft_init(WeftDraft *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->buffer = weft_highlighting_new_buffer("xml");
    g_signal_connect_object(self->buffer, "changed", G_CALLBACK(on_edited), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->buffer, "modified-changed", G_CALLBACK(on_modified_changed), self, G_CONNECT_SWAPPED);
}

WeftDraft *
weft_draft_new(const char *path, const char *original)
{
    WeftDraft *self = g_object_new(WEFT_TYPE_DRAFT, NULL);

    self->state = (WeftDraftState){g_strdup(path), g_strdup(original), .is_new = original != NULL};
    weft_draft_refresh(self);
    return self;
}

WeftDraft *
weft_draft_new_with_text(const char *path, const char *text)
{
    WeftDraft *self = g_object_new(WEFT_TYPE_DRAFT, NULL);

    self->state = (WeftDraftState){g_strdup(path), .is_new = TRUE};
    take_text(self, text);
    return self;
}

GtkTextBuffer *
weft_draft_get_buffer(WeftDraft *self)
{
    return self->buffer;
}

const WeftDraftState *
weft_draft_get_state(WeftDraft *self)
{
    return &self->state;
}

char *
weft_draft_dup_text(WeftDraft *self)
{
    GtkTextIter start, end;

    gtk_text_buffer_get_bounds(self->buffer, &start, &end);
    return gtk_text_buffer_get_slice(self->buffer, &start, &end, TRUE);
}

gboolean
weft_draft_is_modified(WeftDraft *self)
{
    return self->state.is_ready && gtk_text_buffer_get_modified(self->buffer);
}
