#include "kept-unfolding.h"

#include "arrangement.h"
#include "critical-path/path-outputs.h"
#include "description.h"
#include "kernel/kernel-analysis.h"
#include "row-reference.h"
#include "stacks/stack-analysis.h"
#include "unfolding.h"

#include <glib/gi18n.h>

#define STACKS_KEY "unfolded_stacks"
#define PATH_KEY "unfolded_path"

static const WeftNode *
get_saved(const WeftNode *layout)
{
    return weft_layout_get_output(layout, WEFT_OUTPUT_TIMELINE, weft_control_flow_output.id);
}

static WeftNode *
edit_saved(WeftDocument *document)
{
    return weft_keeper_edit_output(weft_document_get_keeper(document), WEFT_OUTPUT_TIMELINE,
                                   weft_control_flow_output.id);
}

static WeftTimeline *
find_timeline(const WeftScene *scene, const char *id)
{
    const WeftView *view = weft_scene_find_view(scene, id);

    return view != NULL ? view->timeline : NULL;
}

/* @scene has that timeline. */
static guint
locate_threads(const WeftScene *scene)
{
    return (guint)(weft_scene_find_view(scene, weft_control_flow_output.id) - scene->views);
}

gboolean
weft_layout_unfolds_path(const WeftNode *layout)
{
    return weft_node_get_flag(get_saved(layout), PATH_KEY, FALSE);
}

gboolean
weft_layout_unfolds_stacks(const WeftNode *layout)
{
    return weft_node_count(weft_node_get(get_saved(layout), STACKS_KEY)) > 0;
}

void
weft_layout_unfold(const WeftNode *layout, WeftScene *scene)
{
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(guint64));

    if (find_timeline(scene, weft_control_flow_output.id) == NULL)
        return;
    weft_row_references_add_keys(weft_node_get(get_saved(layout), STACKS_KEY), scene, locate_threads(scene), keys);
    weft_scene_unfold(scene,
                      &(WeftUnfolding){find_timeline(scene, weft_call_stack_output.id), keys,
                                       weft_layout_unfolds_path(layout) ? find_timeline(scene, WEFT_PATH_ID) : NULL});
}

void
weft_document_reveal_threads(WeftDocument *self)
{
    weft_arrangement_reveal(
        self, weft_edition_find(weft_document_get_edition(self), WEFT_OUTPUT_TIMELINE, weft_control_flow_output.id));
}

gboolean
weft_document_unfold_path(WeftDocument *self, gboolean is_unfolded)
{
    if (is_unfolded == weft_layout_unfolds_path(weft_keeper_get_layout(weft_document_get_keeper(self))))
        return FALSE;
    weft_node_set_flag(edit_saved(self), PATH_KEY, is_unfolded);
    weft_document_update(self);
    if (is_unfolded)
        weft_document_reveal_threads(self);
    return TRUE;
}

static guint
find_focus(WeftViewpoint *self)
{
    const WeftTimeline *threads = weft_viewpoint_find_timeline(self, weft_control_flow_output.id);

    return threads != NULL ? weft_timeline_find_thread(threads, weft_viewpoint_get_model(self)->focus) : WEFT_NO_ROW;
}

gboolean
weft_viewpoint_has_unfolded_stack(WeftViewpoint *self)
{
    return weft_rows_find_unfolded(weft_viewpoint_find_timeline(self, weft_control_flow_output.id), find_focus(self),
                                   &weft_call_stack_output) != WEFT_NO_ROW;
}

static void
remark_on_lack(WeftViewpoint *self, const WeftRow *row)
{
    const WeftVerdict *verdict = weft_viewpoint_find_verdict(self, WEFT_OUTPUT_TIMELINE, weft_call_stack_output.id);
    g_autofree char *label = weft_row_dup_label(row);
    g_autofree char *remark = g_strdup_printf(_("The traces have no call stack of %s"), label);

    weft_viewpoint_remark(self, verdict->state == WEFT_OUTPUT_IS_UNAVAILABLE
                                    ? _("The traces have no call stacks; Summary says how to record them")
                                    : remark);
}

void
weft_viewpoint_toggle_stack(WeftViewpoint *self)
{
    WeftDocument *document = weft_viewpoint_get_document(self);
    const WeftScene *scene = weft_viewpoint_get_scene(self);
    guint index = find_focus(self);

    if (index == WEFT_NO_ROW) {
        weft_viewpoint_remark(self, _("Select a thread first"));
        return;
    }

    guint view = locate_threads(scene);
    const WeftRow *row = weft_scene_get_row(scene, view, index);

    if (!weft_row_has_stack(row, scene->views[view].timeline, find_timeline(scene, weft_call_stack_output.id))) {
        remark_on_lack(self, row);
        return;
    }

    WeftNode *saved = edit_saved(document);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(guint64));

    weft_row_references_add_keys(weft_node_get(saved, STACKS_KEY), scene, view, keys);
    weft_row_keys_set(keys, row->key, !weft_row_keys_have(keys, row->key));
    weft_node_put(saved, STACKS_KEY, weft_row_references_new(scene, view, keys, weft_node_get(saved, STACKS_KEY)));
    weft_keeper_tell_of_layout(weft_document_get_keeper(document));
    weft_document_update(document);
    weft_document_reveal_threads(document);
}
