#include "view-actions.h"

#include "filter-text.h"
#include "following.h"
#include "navigation.h"
#include "navigation/row-actions.h"
#include "navigation/stepper.h"
#include "screen-size.h"
#include "time-format.h"
#include "view-history.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 2.0
#define ROW_HEIGHT_STEP 2
#define MIN_ROW_HEIGHT 4
#define MAX_ROW_HEIGHT 40

typedef struct {
    WeftViewpoint *viewpoint;
    GArray *trail; /* of Place: those that going to wakers has left, latest last */
    WeftViewHistory *history;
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
    char *filter; /* to take the place of the present one */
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
explain_following(Call *call, WeftFollowing outcome, const char *hint)
{
    if (outcome == WEFT_NOTHING_TO_FOLLOW)
        call->remark = g_strdup(hint);
    else if (outcome == WEFT_FOLLOWED_TO_END)
        call->remark = g_strdup(call->argument > 0 ? _("This is the last") : _("This is the first"));
}

static void
follow_thread(Call *call)
{
    explain_following(call, weft_follow_thread(call->model, call->scene, call->argument), _("Select a thread first"));
}

static void
follow_cpu(Call *call)
{
    explain_following(call, weft_follow_cpu(call->model, call->scene, call->argument),
                      _("Select a CPU or a thread first"));
}

static void
retrace(Call *call)
{
    if (!weft_view_history_go(call->actions->history, call->argument, call->model, call->scene))
        call->remark = g_strdup(call->argument > 0 ? _("This is the latest place") : _("This is where you began"));
}

static void
filter_by_row(Call *call)
{
    WeftEventScope scope = weft_view_model_get_scope(call->model, call->scene);
    g_autofree char *test = weft_event_scope_dup_test(scope);

    if (scope.name != NULL)
        call->filter = weft_filter_dup_narrowed(weft_viewpoint_get_filter_text(call->actions->viewpoint), test);
    else
        call->remark = g_strdup(_("Select a CPU or a thread first"));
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

/* The selection goes first, and the filter next. */
static void
clear(Call *call)
{
    if (!call->model->has_selection && call->model->subject.kind == WEFT_SUBJECT_NONE &&
        call->model->focus == WEFT_NO_THREAD)
        call->filter = g_strdup("");
    call->model->has_selection = FALSE;
    call->model->subject.kind = WEFT_SUBJECT_NONE;
    call->model->focus = WEFT_NO_THREAD;
}

static void
resize_rows(Call *call)
{
    int height =
        call->argument == 0 ? weft_screen_get_row_height() : call->state->row_height + call->argument * ROW_HEIGHT_STEP;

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

static void
toggle_tall_drawer(Call *call)
{
    call->state->has_tall_drawer = !call->state->has_tall_drawer || !call->state->shows_drawer;
    call->state->shows_drawer = TRUE;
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
    {"follow-thread", follow_thread, 1},
    {"follow-thread-back", follow_thread, -1},
    {"follow-cpu", follow_cpu, 1},
    {"follow-cpu-back", follow_cpu, -1},
    {"back", retrace, -1},
    {"forward", retrace, 1},
    {"filter-by-row", filter_by_row},
    {"hide-unmatched", toggle_flag, offsetof(WeftViewState, hides_unmatched), has_flag},
    {"select-interval", select_interval},
    {"clear", clear},
    {"taller-rows", resize_rows, 1},
    {"shorter-rows", resize_rows, -1},
    {"normal-rows", resize_rows, 0},
    {"chart-thread", toggle_charted, 0, is_charted},
    {"wake-ups", toggle_arrows, WEFT_ARROW_WAKE_UP | WEFT_ARROW_FORK, has_arrows},
    {"hand-overs", toggle_arrows, WEFT_ARROW_HAND_OVER, has_arrows},
    {"hide-idle", toggle_flag, offsetof(WeftViewState, hides_idle_rows), has_flag},
    {"sidebar", toggle_flag, offsetof(WeftViewState, shows_sidebar), has_flag},
    {"tall-drawer", toggle_tall_drawer, offsetof(WeftViewState, has_tall_drawer), has_flag},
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

    weft_view_history_end_step(self->history);
    command->run(&call);
    weft_viewpoint_commit(self->viewpoint);
    weft_view_history_end_step(self->history);
    if (call.filter != NULL)
        weft_viewpoint_set_filter(self->viewpoint, call.filter);
    if (call.remark != NULL)
        weft_viewpoint_remark(self->viewpoint, call.remark);
    g_free(call.remark);
    g_free(call.filter);
}

static void
on_narrow_filter(G_GNUC_UNUSED GSimpleAction *action, GVariant *test, gpointer viewpoint)
{
    g_autofree char *text =
        weft_filter_dup_narrowed(weft_viewpoint_get_filter_text(viewpoint), g_variant_get_string(test, NULL));

    weft_viewpoint_set_filter(viewpoint, text);
    weft_viewpoint_edit(viewpoint)->hides_unmatched = TRUE;
    weft_viewpoint_commit(viewpoint);
}

static void
on_go_to_range(G_GNUC_UNUSED GSimpleAction *action, GVariant *ends, gpointer viewpoint)
{
    WeftViewModel *model = &weft_viewpoint_edit(viewpoint)->model;
    WeftRange range;

    g_variant_get(ends, "(xx)", &range.start_ns, &range.end_ns);
    weft_view_model_select(model, range.start_ns, range.end_ns);
    if (weft_view_model_has_range(model))
        weft_view_model_fit(model, model->selection);
    else
        weft_view_model_reveal(model, range.start_ns);
    weft_viewpoint_commit(viewpoint);
}

static void
on_remark(G_GNUC_UNUSED GSimpleAction *action, GVariant *text, gpointer viewpoint)
{
    weft_viewpoint_remark(viewpoint, g_variant_get_string(text, NULL));
}

static void
on_time_format(G_GNUC_UNUSED GSimpleAction *action, GVariant *name, gpointer viewpoint)
{
    WeftViewModel *model = &weft_viewpoint_edit(viewpoint)->model;

    for (WeftTimeFormat format = 0; weft_time_format_names[format] != NULL; format++) {
        if (g_str_equal(weft_time_format_names[format], g_variant_get_string(name, NULL)))
            model->time_format = format;
    }
    if (weft_time_format_is_of_day(model->time_format) &&
        !weft_experiment_has_wall_clock(weft_viewpoint_get_scene(viewpoint)->experiment))
        weft_viewpoint_remark(viewpoint, _("This trace’s clock does not tell the time of day"));
    else
        weft_viewpoint_commit(viewpoint);
}

static void
on_change(GActionMap *group, guint changes)
{
    const Actions *self = g_object_get_data(G_OBJECT(group), "weft-actions");
    const WeftViewState *state = weft_viewpoint_get_state(self->viewpoint);
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);

    if ((changes & WEFT_CHANGE_SCENE) != 0)
        weft_view_history_amend(self->history, &state->model, scene);
    else if ((changes & (WEFT_CHANGE_VISIBLE | WEFT_CHANGE_SELECTION | WEFT_CHANGE_SUBJECT | WEFT_CHANGE_THREADS)) != 0)
        weft_view_history_note(self->history, &state->model, scene, g_get_monotonic_time());
    if ((changes & (WEFT_CHANGE_OPTIONS | WEFT_CHANGE_THREADS | WEFT_CHANGE_TIME_FORMAT)) == 0)
        return;
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(group, "time-format")),
                              g_variant_new_string(weft_time_format_names[state->model.time_format]));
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
    weft_view_history_free(self->history);
    g_free(self);
}

GSimpleActionGroup *
weft_view_actions_new(WeftViewpoint *viewpoint)
{
    static const GActionEntry entries[] = {
        {"narrow-filter", on_narrow_filter, "s"},
        {"go-to-range", on_go_to_range, "(xx)"},
        {"remark", on_remark, "s"},
        {"time-format", on_time_format, "s", "'relative'"},
    };
    GSimpleActionGroup *group = g_simple_action_group_new();
    Actions *self = g_new(Actions, 1);

    *self = (Actions){g_object_ref(viewpoint), g_array_new(FALSE, FALSE, sizeof(Place)), weft_view_history_new()};
    g_object_set_data_full(G_OBJECT(group), "weft-actions", self, actions_free);
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++) {
        g_autoptr(GSimpleAction) action =
            command->is_on != NULL ? g_simple_action_new_stateful(command->name, NULL, g_variant_new_boolean(FALSE))
                                   : g_simple_action_new(command->name, NULL);

        g_signal_connect(action, "activate", G_CALLBACK(on_activate), self);
        g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
    }
    g_action_map_add_action_entries(G_ACTION_MAP(group), entries, G_N_ELEMENTS(entries), viewpoint);
    weft_row_actions_add(G_ACTION_MAP(group), viewpoint);
    weft_stepper_add_actions(G_ACTION_MAP(group), viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), group);
    return group;
}
