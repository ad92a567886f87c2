#include "folded-saver.h"

#include "chooser.h"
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
    g_object_unref(save->file);
    g_clear_error(&save->error);
}

/* Each has a queue of its own, so that none gives way to a later one. */
void
weft_save_folded(const char *path, WeftViewpoint *viewpoint, WeftFlameGraph *graph)
{
    static const WeftJobClass class = {run_save, finish_save, clear_save};
    Save *save = g_new(Save, 1);

    *save = (Save){{&class},
                   g_object_ref(viewpoint),
                   weft_flame_graph_ref(graph),
                   weft_job_queue_new(G_OBJECT(viewpoint)),
                   g_file_new_for_commandline_arg(path)};
    weft_job_queue_take(save->queue, &save->base);
}

void
weft_ask_to_save_folded(GtkWidget *widget, const char *action, WeftViewpoint *viewpoint)
{
    g_autofree char *title =
        weft_text_dup_printable(weft_experiment_get_name(weft_viewpoint_get_scene(viewpoint)->experiment));
    g_autofree char *name = g_strconcat(g_strdelimit(title, "/", '-'), ".folded", NULL);

    weft_chooser_show(widget,
                      &(WeftChoice){_("Save Folded Stacks"), GTK_FILE_CHOOSER_ACTION_SAVE, action, .suggestion = name});
}
