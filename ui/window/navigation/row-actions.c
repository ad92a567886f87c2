#include "row-actions.h"

#include "description.h"
#include "following.h"
#include "navigation.h"
#include "workspace/kept-unfolding.h"

#include <glib/gi18n.h>

#define PINS_KEY "weft-pins"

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

/* A row that was pinned for a wait, and goes again with the next. */
typedef struct {
    const char *view; /* interned */
    guint64 key;
} Pin;

/* Returns whether that is a change. */
static gboolean
set_pin(WeftViewpoint *viewpoint, Pin pin, gboolean is_pinned)
{
    g_autoptr(WeftRowChoices) choices = weft_row_choices_copy(weft_viewpoint_get_row_choices(viewpoint, pin.view));
    gboolean was_pinned = weft_row_keys_have(choices->pinned, pin.key);

    weft_row_keys_set(choices->pinned, pin.key, is_pinned);
    weft_viewpoint_set_row_choices(viewpoint, pin.view, choices);
    return was_pinned != is_pinned;
}

static void
on_show_wait(GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer viewpoint)
{
    const WeftScene *scene = weft_viewpoint_get_scene(viewpoint);
    WeftViewModel *model = &weft_viewpoint_edit(viewpoint)->model;
    g_autoptr(GArray) places = weft_go_to_wait(model, scene);

    if (places == NULL) {
        weft_viewpoint_remark(viewpoint, model->focus == WEFT_NO_THREAD
                                             ? _("Select a thread first")
                                             : _("This thread does not wait for a CPU here"));
        return;
    }
    weft_viewpoint_commit(viewpoint);

    const GArray *earlier = g_object_get_data(G_OBJECT(action), PINS_KEY);
    GArray *pins = g_array_new(FALSE, FALSE, sizeof(Pin));

    for (guint i = 0; earlier != NULL && i < earlier->len; i++)
        set_pin(viewpoint, g_array_index(earlier, Pin, i), FALSE);
    for (guint i = 0; i < places->len; i++) {
        WeftRowPlace place = g_array_index(places, WeftRowPlace, i);
        Pin pin = {g_intern_string(scene->views[place.view].output->id),
                   weft_scene_get_row(scene, place.view, place.row)->key};

        if (set_pin(viewpoint, pin, TRUE))
            g_array_append_val(pins, pin);
    }
    g_object_set_data_full(G_OBJECT(action), PINS_KEY, pins, (GDestroyNotify)g_array_unref);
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
on_unfold_stack(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer viewpoint)
{
    weft_viewpoint_toggle_stack(viewpoint);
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
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "unfold-stack")),
                              g_variant_new_boolean(weft_viewpoint_has_unfolded_stack(viewpoint)));
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "sort-rows")),
                              g_variant_new_string(weft_row_order_names[target.choices->order]));
}

void
weft_row_actions_add(GActionMap *actions, WeftViewpoint *viewpoint)
{
    static const GActionEntry entries[] = {
        {"pin-row", on_pin, NULL, "false"},
        {"unpin-rows", on_undo_all},
        {"hide-row", on_hide},
        {"show-hidden-rows", on_undo_all},
        {"fold-rows", on_fold_all},
        {"unfold-rows", on_fold_all},
        {"sort-rows", on_sort, "s", "'tree'"},
        {"show-wait", on_show_wait},
        {"unfold-stack", on_unfold_stack, NULL, "false"},
    };

    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), viewpoint);
    g_signal_connect_object(viewpoint, "changed", G_CALLBACK(on_change), actions, G_CONNECT_SWAPPED);
}
