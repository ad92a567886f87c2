#include "folded-saver.h"

#include "flame-text.h"
#include "job.h"
#include "text.h"

#include <glib/gi18n.h>

#define BUFFER_SIZE (1 << 16)

typedef struct {
    WeftJob base;
    WeftViewpoint *viewpoint;
    WeftFlameGraph *graph;
    WeftJobQueue *queue;
    GFile *file;
    GError *error;
} Save;

static gboolean
write_stacks(const WeftFlameGraph *graph, GOutputStream *stream, GError **error)
{
    g_autoptr(WeftFoldedStacks) stacks = weft_folded_stacks_new(graph, NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);

    for (gboolean has_more = TRUE; has_more; g_string_truncate(buffer, 0)) {
        while (has_more && buffer->len < BUFFER_SIZE)
            has_more = weft_folded_stacks_next(stacks, buffer);
        if (!g_output_stream_write_all(stream, buffer->str, buffer->len, NULL, NULL, error))
            return FALSE;
    }
    return TRUE;
}

static void
run_save(WeftJob *job)
{
    Save *save = (Save *)job;
    g_autoptr(GCancellable) failure = g_cancellable_new();
    g_autoptr(GFileOutputStream) stream =
        g_file_replace(save->file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, &save->error);

    if (stream == NULL)
        return;

    /* A stream that is cancelled as it closes leaves the old file in place. */
    if (!write_stacks(save->graph, G_OUTPUT_STREAM(stream), &save->error))
        g_cancellable_cancel(failure);
    g_output_stream_close(G_OUTPUT_STREAM(stream), failure, save->error == NULL ? &save->error : NULL);
}

static void
finish_save(WeftJob *job, G_GNUC_UNUSED GObject *owner)
{
    Save *save = (Save *)job;
    g_autofree char *name = g_file_get_parse_name(save->file);
    g_autofree char *text = save->error != NULL ? g_strdup_printf(_("%s was not saved: %s"), name, save->error->message)
                                                : g_strdup_printf(_("Saved %s"), name);
    g_autofree char *printable = weft_text_dup_printable(text);

    weft_viewpoint_remark(save->viewpoint, printable);
    weft_job_queue_free(save->queue);
}

static void
clear_save(WeftJob *job)
{
    Save *save = (Save *)job;

    weft_free_in_background(save->graph, (GDestroyNotify)weft_flame_graph_unref);
    g_object_unref(save->viewpoint);
    g_clear_object(&save->file);
    g_clear_error(&save->error);
}

static Save *
save_new(WeftViewpoint *viewpoint, WeftFlameGraph *graph)
{
    static const WeftJobClass class = {run_save, finish_save, clear_save};

    return g_memdup2(&(Save){{&class}, g_object_ref(viewpoint), weft_flame_graph_ref(graph)}, sizeof(Save));
}

/* Takes @save and @file. Each has a queue of its own, so that none gives way to a later one. */
static void
start(Save *save, GFile *file)
{
    save->file = file;
    save->queue = weft_job_queue_new(G_OBJECT(save->viewpoint));
    weft_job_queue_take(save->queue, &save->base);
}

void
weft_save_folded(GFile *file, WeftViewpoint *viewpoint, WeftFlameGraph *graph)
{
    start(save_new(viewpoint, graph), g_object_ref(file));
}

static void
on_response(GtkFileChooser *chooser, int response, Save *save)
{
    GFile *file = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;

    if (file != NULL) {
        start(save, file);
    } else {
        clear_save(&save->base);
        g_free(save);
    }
    g_object_unref(chooser);
}

void
weft_ask_to_save_folded(GtkWindow *parent, WeftViewpoint *viewpoint, WeftFlameGraph *graph)
{
    GtkFileChooserNative *chooser =
        gtk_file_chooser_native_new(_("Save Folded Stacks"), parent, GTK_FILE_CHOOSER_ACTION_SAVE, _("_Save"), NULL);
    g_autofree char *title =
        weft_text_dup_printable(weft_experiment_get_name(weft_viewpoint_get_scene(viewpoint)->experiment));
    g_autofree char *name = g_strconcat(g_strdelimit(title, "/", '-'), ".folded", NULL);

    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), name);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    g_signal_connect(chooser, "response", G_CALLBACK(on_response), save_new(viewpoint, graph));
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
