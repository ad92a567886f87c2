#include "row-actions.h"

#include "description.h"
#include "navigation.h"

#include <glib/gi18n.h>

/* The current row's timeline, or with no such row that of the threads; and a copy of its choices to change. */
typedef struct {
    const WeftView *view;
    const WeftRow *row;
    WeftRowChoices *choices;
} Target;

static void
target_clear(Target *self)
{
    g_clear_pointer(&self->choices, weft_row_choices_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

static Target
find_target(WeftViewpoint *viewpoint)
{
    const WeftScene *scene = weft_viewpoint_get_scene(viewpoint);
    Target target = {0};
    guint view, row;

    if (weft_view_model_find_row(weft_viewpoint_get_model(viewpoint), scene, &view, &row))
        target = (Target){&scene->views[view], weft_scene_get_row(scene, view, row)};
    else
        target.view = weft_scene_get_thread_view(scene);
    target.choices = target.view != NULL
                         ? weft_row_choices_copy(weft_viewpoint_get_row_choices(viewpoint, target.view->output->id))
                         : weft_row_choices_new();
    return target;
}

static gboolean
insist_on_row(WeftViewpoint *viewpoint, gboolean has_one)
{
    if (!has_one)
        weft_viewpoint_remark(viewpoint, _("Select a row first"));
    return has_one;
}

static void
on_pin(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer viewpoint)
{
    g_auto(Target) target = find_target(viewpoint);

    if (!insist_on_row(viewpoint, target.row != NULL))
        return;
    weft_row_keys_set(target.choices->pinned, target.row->key,
                      !weft_row_keys_have(target.choices->pinned, target.row->key));
    weft_viewpoint_set_row_choices(viewpoint, target.view->output->id, target.choices);
}

static void
on_hide(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer viewpoint)
{
    g_auto(Target) target = find_target(viewpoint);

    if (!insist_on_row(viewpoint, target.row != NULL))
        return;

    WeftViewModel *model = &weft_viewpoint_edit(viewpoint)->model;
    g_autofree char *label = weft_row_dup_label(target.row);
    g_autofree char *remark = g_strdup_printf(_("%s is hidden; Shift+Delete shows it again"), label);

    model->subject.kind = WEFT_SUBJECT_NONE;
    model->focus = WEFT_NO_THREAD;
    weft_viewpoint_commit(viewpoint);
    weft_row_keys_set(target.choices->hidden, target.row->key, TRUE);
    weft_row_keys_set(target.choices->pinned, target.row->key, FALSE);
    weft_viewpoint_set_row_choices(viewpoint, target.view->output->id, target.choices);
    weft_viewpoint_remark(viewpoint, remark);
}

/* In every timeline. */
static void
on_undo_all(GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer viewpoint)
{
    const WeftScene *scene = weft_viewpoint_get_scene(viewpoint);
    gboolean is_about_pins = g_str_equal(g_action_get_name(G_ACTION(action)), "unpin-rows");

    for (const WeftView *view = scene->views; view < scene->views + scene->n_views; view++) {
        g_autoptr(WeftRowChoices) choices =
            weft_row_choices_copy(weft_viewpoint_get_row_choices(viewpoint, view->output->id));

        g_array_set_size(is_about_pins ? choices->pinned : choices->hidden, 0);
        weft_viewpoint_set_row_choices(viewpoint, view->output->id, choices);
    }
}

static void
on_fold_all(GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer viewpoint)
{
    g_auto(Target) target = find_target(viewpoint);

    if (!insist_on_row(viewpoint, target.view != NULL))
        return;
    weft_row_choices_fold_all(target.choices, target.view->timeline,
                              g_str_equal(g_action_get_name(G_ACTION(action)), "fold-rows"));
    weft_viewpoint_set_row_choices(viewpoint, target.view->output->id, target.choices);
}

static void
on_sort(G_GNUC_UNUSED GSimpleAction *action, GVariant *name, gpointer viewpoint)
{
    g_auto(Target) target = find_target(viewpoint);

    if (!insist_on_row(viewpoint, target.view != NULL))
        return;
    for (WeftRowOrder order = 0; order < WEFT_N_ROW_ORDERS; order++) {
        if (g_str_equal(weft_row_order_names[order], g_variant_get_string(name, NULL)))
            target.choices->order = order;
    }
    weft_viewpoint_set_row_choices(viewpoint, target.view->output->id, target.choices);
}

static void
on_change(GActionMap *actions, guint changes, WeftViewpoint *viewpoint)
{
    if ((changes & (WEFT_CHANGE_ROWS | WEFT_CHANGE_SUBJECT | WEFT_CHANGE_THREADS)) == 0)
        return;

    g_auto(Target) target = find_target(viewpoint);

    g_simple_action_set_state(
        G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "pin-row")),
        g_variant_new_boolean(target.row != NULL && weft_row_keys_have(target.choices->pinned, target.row->key)));
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "sort-rows")),
                              g_variant_new_string(weft_row_order_names[target.choices->order]));
}

void
weft_row_actions_add(GActionMap *actions, WeftViewpoint *viewpoint)
{
    static const GActionEntry entries[] = {
        {"pin-row", on_pin, NULL, "false"},    {"unpin-rows", on_undo_all}, {"hide-row", on_hide},
        {"show-hidden-rows", on_undo_all},     {"fold-rows", on_fold_all},  {"unfold-rows", on_fold_all},
        {"sort-rows", on_sort, "s", "'tree'"},
    };

    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), viewpoint);
    g_signal_connect_object(viewpoint, "changed", G_CALLBACK(on_change), actions, G_CONNECT_SWAPPED);
}
