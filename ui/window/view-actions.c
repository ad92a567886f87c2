#include "view-actions.h"

#include "navigation.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 2.0
#define ROW_HEIGHT_STEP 2
#define MIN_ROW_HEIGHT 4
#define MAX_ROW_HEIGHT 40

typedef struct {
    WeftViewpoint *viewpoint;
    GArray *trail; /* of Place: those that going to wakers has left, latest last */
} Actions;

typedef struct {
    WeftThreadId thread;
    gint64 time_ns;
    WeftThreadId waker;
} Place;

/* What a command works on. Its draft is committed afterwards. */
typedef struct {
    Actions *actions;
    WeftViewState *state;
    WeftViewModel *model;
    const WeftScene *scene;
    int argument;
    char *remark;
} Call;

typedef struct {
    const char *name;
    void (*run)(Call *call);
    int argument;
    gboolean (*is_on)(const WeftViewState *state, int argument); /* for a switch */
} Command;

double
weft_view_state_get_anchor(const WeftViewState *self)
{
    const WeftViewModel *model = &self->model;
    gint64 middle_ns = model->selection.start_ns + weft_range_length(model->selection) / 2;

    if (self->has_pointer)
        return self->pointer;
    return model->has_selection && weft_range_contains(model->visible, middle_ns)
               ? weft_time_to_x(model->visible, 1, middle_ns)
               : 0.5;
}

static void
zoom(Call *call)
{
    weft_view_model_zoom(call->model, pow(ZOOM_STEP, call->argument), weft_view_state_get_anchor(call->state));
}

static void
show_all(Call *call)
{
    weft_view_model_show(call->model, call->model->extent);
}

static void
fit(Call *call)
{
    if (!weft_go_to_fit(call->model, call->scene))
        call->remark = g_strdup(_("Select a range, a state or a thread first"));
}

static void
step(Call *call)
{
    if (!weft_go_by_state(call->model, call->scene, call->argument))
        call->remark = g_strdup(call->argument > 0 ? _("This is the last") : _("This is the first"));
}

static void
go_to_waker(Call *call)
{
    Place place = {call->model->focus, call->model->selection.start_ns};

    if (weft_go_to_waker(call->model, call->scene, &call->remark)) {
        place.waker = call->model->focus;
        g_array_append_val(call->actions->trail, place);
    }
}

/* Retraces the way to a waker while still on it. */
static void
go_to_woken(Call *call)
{
    GArray *trail = call->actions->trail;
    Place last = trail->len > 0 ? g_array_index(trail, Place, trail->len - 1) : (Place){WEFT_NO_THREAD};

    if (trail->len > 0 && last.waker == call->model->focus) {
        weft_go_to_thread(call->model, call->scene, last.thread, last.time_ns);
        g_array_set_size(trail, trail->len - 1);
        return;
    }
    g_array_set_size(trail, 0);
    if (!weft_go_to_woken(call->model, call->scene))
        call->remark = g_strdup(call->model->focus == WEFT_NO_THREAD ? _("Select a thread first")
                                                                     : _("This thread wakes no other from here on"));
}

static void
select_interval(Call *call)
{
    WeftRange range = call->model->subject.interval.range;

    if (call->model->subject.kind == WEFT_SUBJECT_INTERVAL)
        weft_view_model_select(call->model, range.start_ns, range.end_ns);
    else
        call->remark = g_strdup(_("Select a state first"));
}

static void
clear(Call *call)
{
    call->model->has_selection = FALSE;
    call->model->subject.kind = WEFT_SUBJECT_NONE;
    call->model->focus = WEFT_NO_THREAD;
}

static void
resize_rows(Call *call)
{
    int height = call->argument == 0 ? WEFT_ROW_HEIGHT : call->state->row_height + call->argument * ROW_HEIGHT_STEP;

    call->state->row_height = CLAMP(height, MIN_ROW_HEIGHT, MAX_ROW_HEIGHT);
}

static void
toggle_charted(Call *call)
{
    if (call->model->focus != WEFT_NO_THREAD)
        weft_view_model_toggle_chosen(call->model, call->model->focus);
    else
        call->remark = g_strdup(_("Select a thread first"));
}

static gboolean
is_charted(const WeftViewState *state, G_GNUC_UNUSED int argument)
{
    return weft_view_model_is_chosen(&state->model, state->model.focus);
}

static void
toggle_arrows(Call *call)
{
    call->state->arrow_kinds ^= (guint)call->argument;
}

static gboolean
has_arrows(const WeftViewState *state, int kinds)
{
    return (state->arrow_kinds & (guint)kinds) != 0;
}

/* The argument of these two is the flag's offset in the state. */
static void
toggle_flag(Call *call)
{
    G_STRUCT_MEMBER(gboolean, call->state, call->argument) ^= TRUE;
}

static gboolean
has_flag(const WeftViewState *state, int offset)
{
    return G_STRUCT_MEMBER(const gboolean, state, offset);
}

static const Command commands[] = {
    {"zoom-in", zoom, -1},
    {"zoom-out", zoom, 1},
    {"show-all", show_all},
    {"fit", fit},
    {"next-state", step, 1},
    {"previous-state", step, -1},
    {"go-to-waker", go_to_waker},
    {"go-to-woken", go_to_woken},
    {"select-interval", select_interval},
    {"clear", clear},
    {"taller-rows", resize_rows, 1},
    {"shorter-rows", resize_rows, -1},
    {"normal-rows", resize_rows, 0},
    {"chart-thread", toggle_charted, 0, is_charted},
    {"wake-ups", toggle_arrows, WEFT_ARROW_WAKE_UP | WEFT_ARROW_FORK, has_arrows},
    {"hand-overs", toggle_arrows, WEFT_ARROW_HAND_OVER, has_arrows},
    {"hide-idle", toggle_flag, offsetof(WeftViewState, hides_idle_rows), has_flag},
    {"drawer", toggle_flag, offsetof(WeftViewState, shows_drawer), has_flag},
    {"tables-follow-selection", toggle_flag, offsetof(WeftViewState, tables_follow_selection), has_flag},
};

static void
on_activate(GAction *action, G_GNUC_UNUSED GVariant *parameter, Actions *self)
{
    const Command *command = commands;

    while (!g_str_equal(command->name, g_action_get_name(action)))
        command++;

    WeftViewState *state = weft_viewpoint_edit(self->viewpoint);
    Call call = {self, state, &state->model, weft_viewpoint_get_scene(self->viewpoint), command->argument};

    command->run(&call);
    weft_viewpoint_commit(self->viewpoint);
    if (call.remark != NULL)
        weft_viewpoint_remark(self->viewpoint, call.remark);
    g_free(call.remark);
}

static void
on_change(GActionMap *group, guint changes)
{
    const Actions *self = g_object_get_data(G_OBJECT(group), "weft-actions");
    const WeftViewState *state = weft_viewpoint_get_state(self->viewpoint);

    if ((changes & (WEFT_CHANGE_OPTIONS | WEFT_CHANGE_THREADS)) == 0)
        return;
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++) {
        if (command->is_on != NULL)
            g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(group, command->name)),
                                      g_variant_new_boolean(command->is_on(state, command->argument)));
    }
}

static void
actions_free(gpointer data)
{
    Actions *self = data;

    g_object_unref(self->viewpoint);
    g_array_unref(self->trail);
    g_free(self);
}

GSimpleActionGroup *
weft_view_actions_new(WeftViewpoint *viewpoint)
{
    GSimpleActionGroup *group = g_simple_action_group_new();
    Actions *self = g_new(Actions, 1);

    *self = (Actions){g_object_ref(viewpoint), g_array_new(FALSE, FALSE, sizeof(Place))};
    g_object_set_data_full(G_OBJECT(group), "weft-actions", self, actions_free);
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++) {
        g_autoptr(GSimpleAction) action =
            command->is_on != NULL ? g_simple_action_new_stateful(command->name, NULL, g_variant_new_boolean(FALSE))
                                   : g_simple_action_new(command->name, NULL);

        g_signal_connect(action, "activate", G_CALLBACK(on_activate), self);
        g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
    }
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), group);
    return group;
}
