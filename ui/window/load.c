#include "load.h"

#include "network/clock-outputs.h"
#include "sql/sql-timeline.h"
#include "turns.h"
#include "workspace-clocks.h"
#include "workspace-file.h"
#include "workspace-logs.h"
#include "workspace/saved-settings.h"

gboolean
weft_workspace_shows(const WeftWorkspace *workspace, const WeftOutput *output, gboolean fallback)
{
    const WeftNode *layout = weft_node_get(workspace->root, "layout");

    return weft_node_get_flag(weft_layout_get_output(layout, output->kind, output->id), "shown", fallback);
}

static WeftEdition *
make_edition(WeftLoad *load, WeftExperiment *experiment, gboolean is_whole)
{
    weft_namer_equip(load->namer, experiment);

    /* What a first load has read is kept when it is cancelled, so its views must be whole. */
    return weft_edition_new(experiment, load->shelf, load->outputs, weft_node_get(load->workspace->root, "layout"),
                            is_whole, load->wants_previews ? NULL : load->cancellable);
}

static void
post_progress(const WeftProgress *progress, WeftExperiment *preview, gpointer data)
{
    WeftLoad *load = data;
    WeftLoadMailbox *mailbox = &load->mailbox;
    WeftEdition *edition = preview != NULL ? make_edition(load, preview, FALSE) : NULL;
    WeftEdition *unread = NULL;

    g_mutex_lock(&mailbox->lock);
    mailbox->progress = *progress;
    if (edition != NULL) {
        unread = g_steal_pointer(&mailbox->edition);
        mailbox->edition = edition;
        mailbox->ready_ns = progress->ready_ns;
    }
    g_mutex_unlock(&mailbox->lock);
    weft_bell_ring(mailbox->bell);
    if (unread != NULL)
        weft_edition_free(unread);
}

/* This is part of the load, and not a step before it, so that reading starts before the main loop does. */
static gboolean
open_workspace(WeftLoad *load)
{
    WeftOpening *opening = weft_opening_new((const char *const *)load->paths, load->shelver, &load->error);

    if (opening == NULL)
        return FALSE;
    load->workspace = weft_workspace_copy(weft_keeper_get_workspace(opening->keeper));
    g_mutex_lock(&load->mailbox.lock);
    load->mailbox.opening = opening;
    g_mutex_unlock(&load->mailbox.lock);
    return TRUE;
}

static gboolean
find_traces(WeftLoad *load)
{
    if (load->workspace->path == NULL ||
        weft_workspace_check_traces(load->workspace, load->workspace->path, &load->error))
        return TRUE;
    load->missing = g_strdup(weft_workspace_find_missing(load->workspace));
    return FALSE;
}

static void
add_unshown_analyses(const WeftLoad *load, GPtrArray *analyses)
{
    const WeftCatalog *catalog = load->shelf->catalog;
    const WeftOutput *timeline = &weft_sql_timeline_output;
    g_autoptr(GHashTable) settings =
        weft_layout_dup_settings(weft_node_get(load->workspace->root, "layout"), timeline->family);

    if (weft_workspace_shows(load->workspace, timeline, FALSE))
        weft_sql_timeline_add_analyses(timeline, settings, catalog, analyses);
    for (guint i = 0; i < load->wanted->len; i++) {
        const WeftAnalysis *analysis = weft_catalog_find_analysis(catalog, load->wanted->pdata[i]);

        if (analysis != NULL && !g_ptr_array_find(analyses, analysis, NULL))
            g_ptr_array_add(analyses, (gpointer)analysis);
    }
}

void
weft_load_run(WeftJob *job)
{
    WeftLoad *load = (WeftLoad *)job;
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    if ((load->workspace == NULL && !open_workspace(load)) || !find_traces(load))
        return;

    g_auto(GStrv) traces = weft_workspace_dup_traces(load->workspace);
    g_autoptr(GArray) adjustments = weft_workspace_dup_adjustments(load->workspace);
    g_autoptr(GPtrArray) log_settings = weft_workspace_dup_log_settings(load->workspace);

    load->shelf = weft_shelver_dup_shelf(load->shelver);
    for (const WeftOutput *const *output = weft_catalog_get_outputs(load->shelf->catalog); *output != NULL; output++) {
        if ((weft_output_is_section(*output) || weft_output_is_page(*output)) &&
            (!(*output)->is_on_request ||
             weft_workspace_shows(load->workspace, *output, g_strcmp0((*output)->id, load->suggested) == 0))) {
            g_ptr_array_add(load->outputs, (gpointer)*output);
            weft_output_add_analyses(*output, analyses);
        }
    }

    /* Clocks are always compared, but only set once the user has agreed to it. */
    WeftSyncChoice sync = weft_workspace_get_sync(load->workspace);

    weft_output_add_analyses(&weft_clock_sync_output, analyses);
    add_unshown_analyses(load, analyses);

    WeftLoadRequest request = {
        .paths = (const char *const *)traces,
        .adjustments = adjustments,
        .log_settings = log_settings,
        .sync = {sync.mode == WEFT_SYNC_ON ? WEFT_SYNC_ON : WEFT_SYNC_OFF, sync.reference, sync.guests},
        .analyses = (const WeftAnalysis *const *)analyses->pdata,
        .outputs = (const WeftOutput *const *)load->outputs->pdata,
        .catalog = load->shelf->catalog,
        .on_progress = post_progress,
        .user_data = load,
        .wants_previews = load->wants_previews,
        .live = load->live,
    };
    g_autoptr(WeftExperiment) experiment = weft_experiment_load(&request, load->cancellable, &load->error);

    if (experiment != NULL)
        load->edition = make_edition(load, experiment, TRUE);
    if (load->edition != NULL && !load->wants_previews &&
        g_cancellable_set_error_if_cancelled(load->cancellable, &load->error))
        weft_edition_free(g_steal_pointer(&load->edition));
}

void
weft_load_clear(WeftJob *job)
{
    WeftLoad *load = (WeftLoad *)job;

    g_strfreev(load->paths);
    weft_shelver_unref(load->shelver);
    weft_free_in_background(load->live, (GDestroyNotify)weft_live_set_unref);
    weft_free_in_background(load->namer, (GDestroyNotify)weft_namer_free);
    g_clear_pointer(&load->workspace, weft_workspace_free);
    g_clear_pointer(&load->mailbox.opening, weft_opening_free);
    g_free(load->missing);
    g_object_unref(load->cancellable);
    g_mutex_clear(&load->mailbox.lock);
    g_source_unref(load->mailbox.bell);
    g_ptr_array_unref(load->outputs);
    g_ptr_array_unref(load->wanted);
    g_clear_pointer(&load->shelf, weft_shelf_unref);
    weft_free_in_background(load->mailbox.edition, (GDestroyNotify)weft_edition_free);
    weft_free_in_background(load->edition, (GDestroyNotify)weft_edition_free);
    g_clear_error(&load->error);
}
