#include "proofreader.h"

#include "job.h"
#include "xml-file.h"

#define PAUSE_MS 250

typedef struct {
    WeftJob base;
    char *path;
    char *text;
    WeftTextForm form;
    WeftXmlFile *file;
} Check;

struct _WeftProofreader {
    GObject parent;
    WeftDraft *draft;
    WeftFindingList *findings;
    WeftJobQueue *jobs;
    guint pause_source;
};

G_DEFINE_FINAL_TYPE(WeftProofreader, weft_proofreader, G_TYPE_OBJECT)

/* What is checked is what a save would write. */
static void
run_check(WeftJob *job)
{
    Check *check = (Check *)job;
    g_autoptr(GBytes) bytes = weft_text_encode(check->text, check->form, NULL);

    check->file = bytes != NULL ? weft_xml_file_new_from_bytes(check->path, g_bytes_get_data(bytes, NULL),
                                                               g_bytes_get_size(bytes))
                                : weft_xml_file_new_from_bytes(check->path, check->text, strlen(check->text));
}

/* The places are stale if typing has gone on. */
static void
finish_check(WeftJob *job, GObject *owner)
{
    WeftProofreader *self = WEFT_PROOFREADER(owner);
    Check *check = (Check *)job;

    if (self->pause_source == 0)
        weft_finding_list_set(self->findings, WEFT_FOUND_IN_TEXT, weft_xml_file_get_diagnostics(check->file),
                              check->path);
}

static void
clear_check(WeftJob *job)
{
    Check *check = (Check *)job;

    g_free(check->path);
    g_free(check->text);
    g_clear_pointer(&check->file, weft_xml_file_unref);
}

static void
start_check(gpointer data)
{
    static const WeftJobClass class = {run_check, finish_check, clear_check};
    WeftProofreader *self = data;
    const WeftDraftState *state = weft_draft_get_state(self->draft);
    Check *check = g_new(Check, 1);

    self->pause_source = 0;
    *check = (Check){{&class}, g_strdup(state->path), weft_draft_dup_text(self->draft), state->form};
    weft_job_queue_take(self->jobs, &check->base);
}

static void
on_edited(WeftProofreader *self)
{
    g_clear_handle_id(&self->pause_source, g_source_remove);
    self->pause_source = g_timeout_add_once(PAUSE_MS, start_check, self);
}

static void
weft_proofreader_finalize(GObject *object)
{
    WeftProofreader *self = WEFT_PROOFREADER(object);

    g_clear_handle_id(&self->pause_source, g_source_remove);
    weft_job_queue_free(self->jobs);
    G_OBJECT_CLASS(weft_proofreader_parent_class)->finalize(object);
}

static void
weft_proofreader_class_init(WeftProofreaderClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_proofreader_finalize;
}

static void
weft_proofreader_init(WeftProofreader *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
}

WeftProofreader *
weft_proofreader_new(WeftDraft *draft, WeftFindingList *findings)
{
    WeftProofreader *self = g_object_new(WEFT_TYPE_PROOFREADER, NULL);

    self->draft = draft;
    self->findings = findings;
    g_signal_connect_object(weft_draft_get_buffer(draft), "changed", G_CALLBACK(on_edited), self, G_CONNECT_SWAPPED);
    start_check(self);
    return self;
}
