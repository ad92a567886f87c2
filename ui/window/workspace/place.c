#include "place.h"

#include "event-list.h"
#include "kept-rows.h"
#include "navigation.h"
#include "row-reference.h"
#include "time-format.h"

#define DATA_KEY "weft-place"
#define WAKE_UP_ARROWS (WEFT_ARROW_WAKE_UP | WEFT_ARROW_FORK)
#define PLACE_CHANGES (WEFT_CHANGE_VISIBLE | WEFT_CHANGE_SELECTION | WEFT_CHANGE_SUBJECT | WEFT_CHANGE_THREADS)

typedef struct {
    gboolean owes_place; /* until the trace has loaded, or the user goes elsewhere */
    gboolean is_restoring;
    gboolean hid_unmatched;
} Place;

/* A member of the layout, and its offset in the state. One with no bounds is a flag. */
static const struct {
    const char *key;
    glong offset;
    int least, most;
} options[] = {
    {"name_width", offsetof(WeftViewState, name_width), 80, 2000},
    {"row_height", offsetof(WeftViewState, row_height), 4, 40},
    {"hide_idle", offsetof(WeftViewState, hides_idle_rows)},
    {"sidebar", offsetof(WeftViewState, shows_sidebar)},
    {"tall_drawer", offsetof(WeftViewState, has_tall_drawer)},
    {"hide_unmatched", offsetof(WeftViewState, hides_unmatched)},
    {"drawer", offsetof(WeftViewState, shows_drawer)},
    {"tables_follow_selection", offsetof(WeftViewState, tables_follow_selection)},
};

static WeftKeeper *
get_keeper(WeftViewpoint *viewpoint)
{
    return weft_document_get_keeper(weft_viewpoint_get_document(viewpoint));
}

static const WeftNode *
get_saved_place(WeftViewpoint *viewpoint)
{
    return weft_node_get(weft_keeper_get_workspace(get_keeper(viewpoint))->root, "place");
}

static void
write_options(WeftNode *layout, const WeftViewState *state)
{
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        int value = G_STRUCT_MEMBER(const int, state, options[i].offset);

        if (options[i].most == 0)
            weft_node_set_flag(layout, options[i].key, value);
        else
            weft_node_set_integer(layout, options[i].key, value);
    }
    weft_node_set_text(layout, "times", weft_time_format_names[state->model.time_format]);
    weft_node_set_flag(layout, "wake_ups", (state->arrow_kinds & WAKE_UP_ARROWS) != 0);
    weft_node_set_flag(layout, "hand_overs", (state->arrow_kinds & WEFT_ARROW_HAND_OVER) != 0);
}

static void
read_options(const WeftNode *layout, WeftViewState *state)
{
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        int *value = &G_STRUCT_MEMBER(int, state, options[i].offset);
        gint64 number = weft_node_get_integer(layout, options[i].key, *value);

        *value = options[i].most == 0 ? weft_node_get_flag(layout, options[i].key, *value)
                                      : (int)CLAMP(number, options[i].least, options[i].most);
    }
    state->arrow_kinds = (weft_node_get_flag(layout, "wake_ups", TRUE) ? WAKE_UP_ARROWS : 0) |
                         (weft_node_get_flag(layout, "hand_overs", FALSE) ? WEFT_ARROW_HAND_OVER : 0);
}

static void
read_time_format(const WeftNode *layout, WeftViewModel *model, const WeftExperiment *experiment)
{
    for (WeftTimeFormat format = 0; weft_time_format_names[format] != NULL; format++) {
        if (g_str_equal(weft_time_format_names[format], weft_node_get_text(layout, "times", "")) &&
            (!weft_time_format_is_of_day(format) || weft_experiment_has_wall_clock(experiment)))
            model->time_format = format;
    }
}

static void
write_range(WeftNode *place, const char *key, gboolean is_there, WeftRange range)
{
    if (is_there)
        weft_node_set_range(weft_node_ensure(place, key, WEFT_JSON_OBJECT), range);
    else
        weft_node_put(place, key, NULL);
}

static void
write_subject(WeftNode *place, const WeftViewModel *model, const WeftScene *scene)
{
    const WeftSubject *subject = &model->subject;
    WeftNode *charted = model->n_chosen > 0 ? weft_node_new(WEFT_JSON_ARRAY) : NULL;

    weft_node_put(place, "row",
                  weft_view_model_has_row(model) ? weft_row_reference_new(scene, subject->view, subject->row) : NULL);
    if (subject->kind == WEFT_SUBJECT_EVENT)
        weft_node_set_integer(place, "event", (gint64)subject->n_ties);
    else
        weft_node_put(place, "event", NULL);
    weft_node_put(place, "thread", weft_thread_reference_new(scene, model->focus));
    for (guint i = 0; i < model->n_chosen; i++) {
        WeftNode *thread = weft_thread_reference_new(scene, model->chosen[i]);

        if (thread != NULL)
            weft_node_append(charted, thread);
    }
    weft_node_put(place, "charted", charted);
}

static void
read_ranges(const WeftNode *place, WeftViewModel *model)
{
    WeftRange visible = weft_node_get_range(weft_node_get(place, "visible"));
    WeftRange selection = weft_node_get_range(weft_node_get(place, "selection"));

    /* The traces may have been recorded anew under the same name. */
    if (weft_range_overlaps(visible, model->extent))
        weft_view_model_show(model, visible);
    if (weft_node_get(place, "selection") != NULL && selection.start_ns <= model->extent.end_ns &&
        selection.end_ns >= model->extent.start_ns)
        weft_view_model_select(model, selection.start_ns, selection.end_ns);
}

static void
read_event(const WeftNode *place, WeftViewModel *model, const WeftScene *scene)
{
    gint64 n_ties = weft_node_get_integer(place, "event", -1), time_ns = model->selection.start_ns;
    guint64 row = weft_event_list_count_before(scene->experiment, time_ns) + (guint64)n_ties;

    if (n_ties >= 0 && row < weft_event_list_count_before(scene->experiment, time_ns + 1))
        weft_go_to_event(model, scene, row);
}

static void
read_subject(const WeftNode *place, WeftViewModel *model, const WeftScene *scene)
{
    const WeftNode *charted = weft_node_get(place, "charted");
    WeftRange visible = model->visible;
    gboolean has_instant = model->has_selection && !weft_view_model_has_range(model);
    gint64 time_ns = model->has_selection ? model->selection.start_ns : visible.start_ns;
    guint view, row;

    if (!weft_row_reference_find(weft_node_get(place, "row"), scene, time_ns, &view, &row)) {
        if (has_instant)
            read_event(place, model, scene);
    } else if (has_instant) {
        weft_go_to_interval(model, scene, view, row, time_ns);
    } else {
        weft_go_to_row(model, scene, view, row);
    }
    model->visible = visible;
    model->focus = weft_thread_reference_find(weft_node_get(place, "thread"), scene, time_ns);
    for (guint i = 0; i < weft_node_count(charted); i++) {
        WeftThreadId thread = weft_thread_reference_find(weft_node_at(charted, i), scene, time_ns);

        if (thread != WEFT_NO_THREAD && !weft_view_model_is_chosen(model, thread))
            weft_view_model_toggle_chosen(model, thread);
    }
}

static void
commit_quietly(WeftViewpoint *viewpoint)
{
    Place *self = g_object_get_data(G_OBJECT(viewpoint), DATA_KEY);

    self->is_restoring = TRUE;
    weft_viewpoint_commit(viewpoint);
    self->is_restoring = FALSE;
}

void
weft_place_finish_restoring(WeftViewpoint *viewpoint)
{
    Place *self = g_object_get_data(G_OBJECT(viewpoint), DATA_KEY);

    if (!self->owes_place)
        return;

    WeftViewModel *model = &weft_viewpoint_edit(viewpoint)->model;

    read_ranges(get_saved_place(viewpoint), model);
    read_subject(get_saved_place(viewpoint), model, weft_viewpoint_get_scene(viewpoint));
    self->owes_place = weft_document_get_ready_time(weft_viewpoint_get_document(viewpoint)) != G_MAXINT64;
    commit_quietly(viewpoint);
}

static void
on_change(WeftViewpoint *viewpoint, guint changes, Place *self)
{
    const WeftViewState *state = weft_viewpoint_get_state(viewpoint);
    const WeftViewModel *model = &state->model;

    if (self->is_restoring || (changes & WEFT_CHANGE_SCENE) != 0)
        return;
    if ((changes & (WEFT_CHANGE_OPTIONS | WEFT_CHANGE_TIME_FORMAT)) != 0 ||
        self->hid_unmatched != state->hides_unmatched)
        write_options(weft_keeper_edit_layout(get_keeper(viewpoint)), state);
    self->hid_unmatched = state->hides_unmatched;
    if ((changes & WEFT_CHANGE_FILTER) != 0)
        weft_node_set_text(weft_keeper_edit_layout(get_keeper(viewpoint)), "filter",
                           weft_viewpoint_get_filter_text(viewpoint));
    if ((changes & PLACE_CHANGES) == 0)
        return;

    WeftNode *place = weft_node_ensure(weft_keeper_edit(get_keeper(viewpoint))->root, "place", WEFT_JSON_OBJECT);

    write_range(place, "visible", !weft_range_equal(model->visible, model->extent), model->visible);
    write_range(place, "selection", model->has_selection, model->selection);
    if (changes != WEFT_CHANGE_VISIBLE)
        write_subject(place, model, weft_viewpoint_get_scene(viewpoint));
    self->owes_place = FALSE;
}

void
weft_place_attach(WeftViewpoint *viewpoint)
{
    const WeftNode *layout = weft_keeper_get_layout(get_keeper(viewpoint));
    WeftViewState *state = weft_viewpoint_edit(viewpoint);
    Place *self = g_new(Place, 1);

    /* A live session has moved on since. */
    *self = (Place){
        .owes_place =
            get_saved_place(viewpoint) != NULL &&
            !weft_live_set_get_status(weft_document_get_live(weft_viewpoint_get_document(viewpoint))).is_running};
    g_object_set_data_full(G_OBJECT(viewpoint), DATA_KEY, self, g_free);
    read_options(layout, state);
    read_time_format(layout, &state->model, weft_viewpoint_get_scene(viewpoint)->experiment);
    self->hid_unmatched = state->hides_unmatched;
    if (self->owes_place)
        read_ranges(get_saved_place(viewpoint), &state->model);
    commit_quietly(viewpoint);
    weft_viewpoint_set_filter(viewpoint, weft_node_get_text(layout, "filter", ""));
    weft_kept_rows_attach(viewpoint);
    g_signal_connect(viewpoint, "changed", G_CALLBACK(on_change), self);
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "scene-changed",
                            G_CALLBACK(weft_place_finish_restoring), viewpoint, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
