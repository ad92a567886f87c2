#include "path-actions.h"

#include "critical-path/path-outputs.h"
#include "critical-path/path-question.h"
#include "drawer.h"
#include "guests/guest-outputs.h"
#include "kernel/kernel-analysis.h"
#include "requests/request-outputs.h"
#include "stacks/stack-analysis.h"
#include "unfolding.h"
#include "waits/wait-outputs.h"
#include "workspace/arrangement.h"
#include "workspace/kept-unfolding.h"
#include "workspace/saved-settings.h"

#include <glib/gi18n.h>

typedef struct {
    WeftViewpoint *viewpoint;
    GtkWidget *drawer;
    GSimpleAction *overlay;
    GSimpleAction *unfold;
} Actions;

static WeftDocument *
get_document(const Actions *self)
{
    return weft_viewpoint_get_document(self->viewpoint);
}

static GHashTable *
dup_settings(const Actions *self)
{
    return weft_layout_dup_settings(weft_keeper_get_layout(weft_document_get_keeper(get_document(self))), WEFT_PATH_ID);
}

/* NULL unless the subject is an interval. */
static const WeftRow *
get_interval_row(WeftViewpoint *viewpoint)
{
    const WeftSubject *subject = &weft_viewpoint_get_model(viewpoint)->subject;

    if (subject->kind != WEFT_SUBJECT_INTERVAL)
        return NULL;
    return weft_scene_get_row(weft_viewpoint_get_scene(viewpoint), subject->view, subject->row);
}

/* NULL unless the subject is a request or a span. */
static GHashTable *
dup_span_settings(WeftViewpoint *viewpoint)
{
    const WeftViewModel *model = weft_viewpoint_get_model(viewpoint);
    const WeftScene *scene = weft_viewpoint_get_scene(viewpoint);

    if (!weft_view_model_has_row(model))
        return NULL;
    return weft_span_timeline_dup_path_settings(scene->views[model->subject.view].timeline,
                                                weft_scene_get_row(scene, model->subject.view, model->subject.row));
}

/* NULL unless the subject is a process that was inferred in a guest. */
static GHashTable *
dup_guest_settings(WeftViewpoint *viewpoint, WeftRange range)
{
    const WeftViewModel *model = weft_viewpoint_get_model(viewpoint);
    const WeftScene *scene = weft_viewpoint_get_scene(viewpoint);

    if (!weft_view_model_has_row(model))
        return NULL;
    return weft_guest_timeline_dup_path_settings(scene->views[model->subject.view].timeline,
                                                 weft_scene_get_row(scene, model->subject.view, model->subject.row),
                                                 range);
}

gboolean
weft_path_actions_are_apt(WeftViewpoint *viewpoint)
{
    g_autoptr(GHashTable) of_span = dup_span_settings(viewpoint);
    g_autoptr(GHashTable) of_guest = dup_guest_settings(viewpoint, (WeftRange){0});

    if (of_span != NULL || of_guest != NULL)
        return TRUE;
    return weft_viewpoint_get_model(viewpoint)->focus != WEFT_NO_THREAD &&
           weft_analysis_count_results(&weft_kernel_analysis, weft_viewpoint_get_scene(viewpoint)->experiment) > 0;
}

gboolean
weft_path_actions_have_wait(WeftViewpoint *viewpoint)
{
    const WeftRow *row = get_interval_row(viewpoint);

    if (row != NULL && weft_viewpoint_get_model(viewpoint)->subject.view ==
                           weft_viewpoint_locate_view(viewpoint, weft_lock_timeline_output.id))
        return TRUE;

    WeftLook look = row != NULL && row->thread != WEFT_NO_THREAD
                        ? weft_row_get_state(row, weft_viewpoint_get_model(viewpoint)->subject.interval.value)->look
                        : WEFT_LOOK_NONE;

    return look == WEFT_LOOK_PREEMPTED || look == WEFT_LOOK_WAITING || look == WEFT_LOOK_UNINTERRUPTIBLE ||
           look == WEFT_LOOK_SLEEPING;
}

static gboolean
is_call(WeftViewpoint *viewpoint, const WeftRow *row)
{
    const WeftSubject *subject = &weft_viewpoint_get_model(viewpoint)->subject;

    return (subject->view == weft_viewpoint_locate_view(viewpoint, weft_call_stack_output.id) ||
            weft_row_get_lender(row, weft_viewpoint_get_scene(viewpoint)->views[subject->view].timeline) ==
                &weft_call_stack_output) &&
           weft_row_get_state(row, subject->interval.value)->look != WEFT_LOOK_NONE;
}

WeftRange
weft_path_actions_get_range(WeftViewpoint *viewpoint)
{
    const WeftViewModel *model = weft_viewpoint_get_model(viewpoint);
    const WeftRow *row = get_interval_row(viewpoint);

    if (weft_view_model_has_range(model))
        return model->selection;
    if (model->has_selection && model->selection.start_ns == model->span.start_ns)
        return model->span;
    if (weft_path_actions_have_wait(viewpoint) ||
        (row != NULL && (row->style != WEFT_ROW_STATES || is_call(viewpoint, row))))
        return model->subject.interval.range;
    return (WeftRange){0};
}

static gboolean
is_shown(const Actions *self)
{
    return weft_document_shows(get_document(self),
                               weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TIMELINE, WEFT_PATH_ID));
}

static gboolean
is_beneath_thread(const Actions *self)
{
    return weft_layout_unfolds_path(weft_keeper_get_layout(weft_document_get_keeper(get_document(self))));
}

static void
show_rows(const Actions *self)
{
    WeftDocument *document = get_document(self);

    if (is_shown(self) && is_beneath_thread(self) && weft_arrangement_is_folded(document, WEFT_PATH_ID))
        weft_document_reveal_threads(document);
    else
        weft_document_choose(
            document, weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TIMELINE, WEFT_PATH_ID)->output, TRUE);
}

static void
keep_settings(const Actions *self, GHashTable *settings)
{
    g_autoptr(GVariant) is_laid_over = g_action_get_state(G_ACTION(self->overlay));

    weft_output_settings_take(settings, WEFT_OVERLAY_KEY, g_strdup(g_variant_get_boolean(is_laid_over) ? "on" : ""));
    if (weft_keeper_set_settings(weft_document_get_keeper(get_document(self)), WEFT_PATH_ID, settings))
        weft_document_update(get_document(self));
}

static void
present_table(const Actions *self, const char *id)
{
    if (self->drawer == NULL)
        return;

    /* A filter that found the wait would hide all of what ended it. */
    WeftViewState *state = weft_viewpoint_edit(self->viewpoint);

    state->shows_drawer = TRUE;
    state->hides_unmatched = FALSE;
    weft_viewpoint_commit(self->viewpoint);
    weft_drawer_present(WEFT_DRAWER(self->drawer),
                        weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TABLE, id)->output, FALSE);
}

static gboolean
ask_of_guest(const Actions *self)
{
    g_autoptr(GHashTable) settings = dup_guest_settings(self->viewpoint, weft_path_actions_get_range(self->viewpoint));

    if (settings == NULL)
        return FALSE;
    if (weft_keeper_set_settings(weft_document_get_keeper(get_document(self)), WEFT_GUEST_PATH_ID, settings))
        weft_document_update(get_document(self));
    weft_document_choose(get_document(self),
                         weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TIMELINE, WEFT_GUEST_PATH_ID)->output,
                         TRUE);
    present_table(self, WEFT_GUEST_PATH_SUMMARY_ID);
    return TRUE;
}

static void
ask(Actions *self, const char *facet)
{
    if (ask_of_guest(self))
        return;

    g_autoptr(GHashTable) settings = dup_span_settings(self->viewpoint);

    if (settings == NULL)
        settings = weft_path_settings_new(weft_viewpoint_get_scene(self->viewpoint)->experiment,
                                          weft_viewpoint_get_model(self->viewpoint)->focus,
                                          weft_path_actions_get_range(self->viewpoint));
    else if (g_str_equal(facet, WEFT_PATH_SUMMARY_ID))
        facet = WEFT_PATH_SPANS_ID;
    if (settings == NULL) {
        const WeftVerdict *verdict = weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TIMELINE, WEFT_PATH_ID);

        weft_viewpoint_remark(self->viewpoint, verdict->state == WEFT_OUTPUT_IS_UNAVAILABLE
                                                   ? verdict->reason
                                                   : _("Select a thread, or one of its states, first"));
        return;
    }
    keep_settings(self, settings);
    show_rows(self);
    present_table(self, facet);
}

void
weft_viewpoint_show_path(WeftViewpoint *viewpoint, WeftThreadId thread, WeftRange range)
{
    WeftDocument *document = weft_viewpoint_get_document(viewpoint);
    g_autoptr(GHashTable) settings =
        weft_path_settings_new(weft_viewpoint_get_scene(viewpoint)->experiment, thread, range);

    if (settings == NULL)
        return;
    if (weft_keeper_set_settings(weft_document_get_keeper(document), WEFT_PATH_ID, settings))
        weft_document_update(document);
    show_rows(&(Actions){viewpoint});
}

static void
on_show(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    ask(data, WEFT_PATH_SUMMARY_ID);
}

static void
on_explain(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    ask(data, WEFT_PATH_EXPLANATION_ID);
}

static void
on_overlay(GSimpleAction *action, GVariant *state, gpointer data)
{
    Actions *self = data;
    g_autoptr(GHashTable) settings = dup_settings(self);

    g_simple_action_set_state(action, state);
    if (g_variant_get_boolean(state) && !is_shown(self))
        ask(self, WEFT_PATH_SUMMARY_ID);
    else
        keep_settings(self, settings);
}

/* Its section would only repeat the rows. */
static void
set_unfolded(const Actions *self, gboolean is_unfolded)
{
    g_simple_action_set_state(self->unfold, g_variant_new_boolean(is_unfolded));
    if (weft_document_unfold_path(get_document(self), is_unfolded))
        weft_arrangement_fold(get_document(self), WEFT_PATH_ID, is_unfolded);
}

static void
on_unfold(G_GNUC_UNUSED GSimpleAction *action, GVariant *state, gpointer data)
{
    Actions *self = data;

    if (g_variant_get_boolean(state) && !is_shown(self))
        ask(self, WEFT_PATH_SUMMARY_ID);
    if (is_shown(self))
        set_unfolded(self, g_variant_get_boolean(state));
}

static Actions *
get_actions(GObject *workbench)
{
    return g_object_get_data(workbench, "weft-path-actions");
}

/* Closing the section, as a reset of the layout also does, takes the overlay and the unfolded rows with it. */
static void
follow_section(GObject *workbench)
{
    const Actions *self = get_actions(workbench);
    g_autoptr(GVariant) is_laid_over = g_action_get_state(G_ACTION(self->overlay));

    if (is_shown(self))
        return;
    if (g_variant_get_boolean(is_laid_over))
        g_action_change_state(G_ACTION(self->overlay), g_variant_new_boolean(FALSE));
    set_unfolded(self, FALSE);
}

static void
actions_free(gpointer data)
{
    Actions *self = data;

    g_object_unref(self->overlay);
    g_object_unref(self->unfold);
    g_object_unref(self->viewpoint);
    g_free(self);
}

void
weft_path_actions_attach(GtkWidget *workbench, WeftViewpoint *viewpoint, GtkWidget *drawer)
{
    static const GActionEntry entries[] = {
        {"show", on_show},
        {"explain", on_explain},
        {"overlay", NULL, NULL, "false", on_overlay},
        {"unfold", NULL, NULL, "false", on_unfold},
    };
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    Actions *self = g_new(Actions, 1);

    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    *self = (Actions){g_object_ref(viewpoint), drawer,
                      G_SIMPLE_ACTION(g_object_ref(g_action_map_lookup_action(G_ACTION_MAP(actions), "overlay"))),
                      G_SIMPLE_ACTION(g_object_ref(g_action_map_lookup_action(G_ACTION_MAP(actions), "unfold")))};

    g_autoptr(GHashTable) settings = dup_settings(self);

    g_simple_action_set_state(
        self->overlay, g_variant_new_boolean(g_strcmp0(g_hash_table_lookup(settings, WEFT_OVERLAY_KEY), "on") == 0));
    g_simple_action_set_state(self->unfold, g_variant_new_boolean(is_beneath_thread(self)));
    g_object_set_data_full(G_OBJECT(workbench), "weft-path-actions", self, actions_free);
    gtk_widget_insert_action_group(workbench, "path", G_ACTION_GROUP(actions));
    g_signal_connect_object(get_document(self), "choices-changed", G_CALLBACK(follow_section), workbench,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_document_get_keeper(get_document(self)), "layout-changed", G_CALLBACK(follow_section),
                            workbench, G_CONNECT_SWAPPED);
}
