#include "run-pair.h"

#include "description.h"
#include "navigation.h"
#include "path-actions.h"
#include "text.h"
#include "unfolding.h"
#include "workspace/kept-symbols.h"

#include <glib/gi18n.h>

typedef struct {
    WeftViewpoint *viewpoint;
    WeftRange anchor; /* whose start is the zero of the axis; empty for the whole trace */
    WeftThreadId thread;
    WeftRange compared; /* as it was last told */
} Run;

struct _WeftRunPair {
    GObject parent;
    WeftDocument *other;
    Run runs[WEFT_N_SIDES];
    WeftSide current;
    gboolean is_relaying;
};

G_DEFINE_FINAL_TYPE(WeftRunPair, weft_run_pair, G_TYPE_OBJECT)

static guint changed_signal, aligned_signal, asked_signal, turned_signal;

static WeftRange
get_whole(const Run *run)
{
    return weft_document_get_extent(weft_viewpoint_get_document(run->viewpoint));
}

static WeftRange
get_anchor(const Run *run)
{
    return weft_range_is_empty(run->anchor) ? get_whole(run) : run->anchor;
}

/* From the zero of the axis, as far as either side's range goes. Times must stay far from the ends of their type. */
static WeftRange
unite(WeftRunPair *self, WeftRange (*get_range)(const Run *run))
{
    WeftRange both = {0};

    for (const Run *run = self->runs; run < self->runs + WEFT_N_SIDES; run++) {
        WeftRange own = weft_range_shift(get_range(run), -get_anchor(run).start_ns);

        both = (WeftRange){MIN(both.start_ns, own.start_ns), MAX(both.end_ns, own.end_ns)};
    }
    return weft_range_intersect(both, (WeftRange){-WEFT_MAX_TIME_NS / 2, WEFT_MAX_TIME_NS / 2});
}

static void
relay(WeftRunPair *self, WeftSide from)
{
    const WeftViewState *leader = weft_viewpoint_get_state(self->runs[from].viewpoint);
    WeftViewpoint *viewpoint = self->runs[!from].viewpoint;
    WeftViewState *state = weft_viewpoint_edit(viewpoint);
    gint64 distance_ns = state->model.origin_ns - leader->model.origin_ns;

    weft_view_model_show(&state->model, weft_range_shift(leader->model.visible, distance_ns));
    state->zoom_band =
        weft_range_is_empty(leader->zoom_band) ? (WeftRange){0} : weft_range_shift(leader->zoom_band, distance_ns);
    state->has_pointer = leader->has_pointer;
    state->pointer = leader->pointer;
    state->name_width = leader->name_width;
    state->row_height = leader->row_height;
    state->shows_sidebar = leader->shows_sidebar;
    state->shows_drawer = leader->shows_drawer;
    state->has_tall_drawer = leader->has_tall_drawer;
    state->tables_follow_selection = leader->tables_follow_selection;
    state->hides_unmatched = leader->hides_unmatched;
    weft_viewpoint_commit(viewpoint);
    weft_viewpoint_set_filter(viewpoint, weft_viewpoint_get_filter_text(self->runs[from].viewpoint));
}

static void
lay_axis(WeftRunPair *self, gboolean fits_anchors)
{
    WeftRange extent = unite(self, get_whole);

    self->is_relaying = TRUE;
    for (const Run *run = self->runs; run < self->runs + WEFT_N_SIDES; run++) {
        WeftViewModel *model = &weft_viewpoint_edit(run->viewpoint)->model;

        model->has_origin = TRUE;
        model->origin_ns = get_anchor(run).start_ns;
        weft_view_model_set_extent(model, weft_range_shift(extent, model->origin_ns));
        if (fits_anchors)
            weft_view_model_fit(model, weft_range_shift(unite(self, get_anchor), model->origin_ns));
        weft_viewpoint_commit(run->viewpoint);
    }
    relay(self, WEFT_BEFORE);
    self->is_relaying = FALSE;
}

/* Returns whether either differs from what was last told. */
static gboolean
note_ranges(WeftRunPair *self)
{
    gboolean has_moved = FALSE;

    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        has_moved |= !weft_range_equal(self->runs[side].compared, weft_run_pair_get_range(self, side));
        self->runs[side].compared = weft_run_pair_get_range(self, side);
    }
    return has_moved;
}

static void
on_change(WeftRunPair *self, guint changes, WeftViewpoint *viewpoint)
{
    gboolean has_new_scene = (changes & WEFT_CHANGE_SCENE) != 0;

    if (self->is_relaying || self->runs[WEFT_AFTER].viewpoint == NULL)
        return;
    if (has_new_scene) {
        lay_axis(self, FALSE);
    } else {
        self->is_relaying = TRUE;
        relay(self, viewpoint == self->runs[WEFT_AFTER].viewpoint ? WEFT_AFTER : WEFT_BEFORE);
        self->is_relaying = FALSE;
    }
    if (note_ranges(self) || (changes & WEFT_CHANGE_FILTER) != 0)
        g_signal_emit(self, asked_signal, 0, !has_new_scene);
}

/* The other run is a guest: it starts from the first views, and leaves its own layout as it was. */
static void
welcome(WeftRunPair *self)
{
    WeftViewpoint *host = self->runs[WEFT_BEFORE].viewpoint, *viewpoint = weft_viewpoint_new(self->other);

    weft_keeper_set_layout_aside(weft_document_get_keeper(self->other));
    weft_document_share_room(self->other, TRUE);
    weft_kept_symbols_attach(self->other, G_OBJECT(viewpoint));
    g_signal_connect_object(viewpoint, "changed", G_CALLBACK(on_change), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(viewpoint, "remark", G_CALLBACK(weft_viewpoint_remark), host, G_CONNECT_SWAPPED);
    self->runs[WEFT_AFTER].viewpoint = viewpoint;
    lay_axis(self, FALSE);
    note_ranges(self);
}

static void
on_progress(WeftRunPair *self)
{
    if (self->runs[WEFT_AFTER].viewpoint == NULL && weft_document_get_scene(self->other) != NULL)
        welcome(self);
    g_signal_emit(self, changed_signal, 0);
}

/* One of its own, since a library holds the files of one workspace. */
static WeftLibrary *
copy_library(WeftLibrary *library)
{
    const WeftShelf *shelf = weft_library_get_shelf(library);
    WeftSymbolChoices *symbols = weft_library_get_symbols(library);
    const char *const *paths = weft_symbol_choices_get_paths(symbols);
    g_autoptr(GPtrArray) given = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (guint i = 0; shelf != NULL && i < shelf->sources->len; i++) {
        if (g_array_index(shelf->sources, WeftXmlSource, i).origin == WEFT_XML_GIVEN)
            g_ptr_array_add(given, g_array_index(shelf->sources, WeftXmlSource, i).path);
    }

    WeftLibrary *copy = weft_library_new((const char *const *)given->pdata,
                                         weft_shelver_suits_any_trace(weft_library_get_shelver(library)));

    for (guint i = g_strv_length((GStrv)paths); i-- > 0;)
        weft_symbol_choices_add(weft_library_get_symbols(copy), paths[i]);
    weft_symbol_choices_set_sysroot(weft_library_get_symbols(copy), weft_symbol_choices_get_sysroot(symbols));
    return copy;
}

void
weft_run_pair_open(WeftRunPair *self, const char *const *paths)
{
    WeftDocument *own = weft_run_pair_get_document(self, WEFT_BEFORE);
    g_autoptr(WeftLibrary) library = copy_library(weft_document_get_library(own));

    weft_run_pair_close(self);
    weft_keeper_flush(weft_document_get_keeper(own));
    weft_document_share_room(own, TRUE);
    self->other = weft_document_new(paths != NULL ? paths : weft_document_get_paths(own), library);
    g_signal_connect_swapped(self->other, "progress", G_CALLBACK(on_progress), self);
    g_signal_emit(self, changed_signal, 0);
}

static void
drop_other(WeftRunPair *self)
{
    if (self->other == NULL)
        return;
    if (self->runs[WEFT_AFTER].viewpoint != NULL) {
        g_signal_handlers_disconnect_by_data(self->runs[WEFT_AFTER].viewpoint, self);
        weft_keeper_flush(weft_document_get_keeper(self->other));
    }
    g_signal_handlers_disconnect_by_data(self->other, self);
    weft_document_cancel(self->other);
    g_clear_object(&self->runs[WEFT_AFTER].viewpoint);
    g_clear_object(&self->other);
}

void
weft_run_pair_close(WeftRunPair *self)
{
    Run *own = &self->runs[WEFT_BEFORE];

    if (self->other == NULL)
        return;
    weft_run_pair_turn_to(self, WEFT_BEFORE);
    drop_other(self);
    *own = (Run){own->viewpoint};
    self->runs[WEFT_AFTER] = (Run){NULL};
    g_signal_emit(self, changed_signal, 0);

    WeftViewModel *model = &weft_viewpoint_edit(own->viewpoint)->model;

    model->has_origin = FALSE;
    weft_view_model_set_extent(model, get_whole(own));
    weft_viewpoint_commit(own->viewpoint);
    weft_document_share_room(weft_viewpoint_get_document(own->viewpoint), FALSE);
}

/* NULL if the scene has no row for it. */
static const WeftRow *
find_row(const Run *run, WeftThreadId thread)
{
    const WeftView *view = weft_scene_get_thread_view(weft_viewpoint_get_scene(run->viewpoint));
    guint row =
        view != NULL && thread != WEFT_NO_THREAD ? weft_timeline_find_thread(view->timeline, thread) : WEFT_NO_ROW;

    return row != WEFT_NO_ROW ? weft_timeline_get_row(view->timeline, row) : NULL;
}

static WeftRange
get_life(const WeftRow *row)
{
    return row != NULL && row->history != NULL ? weft_history_get_extent(row->history, row->attribute) : (WeftRange){0};
}

/* What a critical path would be of. A bare cursor stands for all that follows it. */
static WeftRange
get_selected_range(const Run *run)
{
    const WeftViewModel *model = weft_viewpoint_get_model(run->viewpoint);
    WeftRange range = weft_path_actions_get_range(run->viewpoint);

    if (weft_range_is_empty(range) && model->subject.kind != WEFT_SUBJECT_EVENT)
        range = get_life(find_row(run, model->focus));
    if (weft_range_is_empty(range) && model->has_selection)
        range = (WeftRange){model->selection.start_ns, get_whole(run).end_ns};
    return range;
}

/* The one that lives longest, within the selected range if there is one. */
static void
select_namesake(const Run *run, const WeftRow *wanted)
{
    const WeftScene *scene = weft_viewpoint_get_scene(run->viewpoint);
    const WeftView *view = weft_scene_get_thread_view(scene);
    WeftRange within = weft_viewpoint_get_table_range(run->viewpoint);
    guint best = WEFT_NO_ROW;
    gint64 best_ns = 0;

    for (guint i = 0; view != NULL && wanted != NULL && i < view->timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(view->timeline, i);
        gint64 life_ns = weft_range_length(weft_range_intersect(get_life(row), within));

        if (row->thread != WEFT_NO_THREAD && !weft_row_is_lent(row, view->timeline) && life_ns > best_ns &&
            g_str_equal(row->name, wanted->name)) {
            best = i;
            best_ns = life_ns;
        }
    }
    if (best == WEFT_NO_ROW)
        return;
    weft_go_to_row(&weft_viewpoint_edit(run->viewpoint)->model, scene, (guint)(view - scene->views), best);
    weft_viewpoint_commit(run->viewpoint);
}

static WeftThreadId
get_focus(const Run *run)
{
    return weft_viewpoint_get_model(run->viewpoint)->focus;
}

void
weft_run_pair_align(WeftRunPair *self)
{
    Run *runs = self->runs;

    if (runs[WEFT_AFTER].viewpoint == NULL) {
        weft_viewpoint_remark(runs[WEFT_BEFORE].viewpoint, _("Choose something to compare with first"));
        return;
    }
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        if (get_focus(&runs[side]) == WEFT_NO_THREAD)
            select_namesake(&runs[side], find_row(&runs[!side], get_focus(&runs[!side])));
    }

    WeftRange anchors[] = {get_selected_range(&runs[WEFT_BEFORE]), get_selected_range(&runs[WEFT_AFTER])};

    if (weft_range_is_empty(anchors[WEFT_BEFORE]) || weft_range_is_empty(anchors[WEFT_AFTER]))
        weft_viewpoint_remark(runs[WEFT_BEFORE].viewpoint, _("Select a thread or a range in each run first"));
    else
        weft_run_pair_anchor(self, anchors,
                             (WeftThreadId[]){get_focus(&runs[WEFT_BEFORE]), get_focus(&runs[WEFT_AFTER])});
}

void
weft_run_pair_anchor(WeftRunPair *self, const WeftRange *anchors, const WeftThreadId *threads)
{
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
        self->runs[side] = (Run){self->runs[side].viewpoint, anchors[side], threads[side]};
    lay_axis(self, TRUE);
    note_ranges(self);
    g_signal_emit(self, aligned_signal, 0);
    g_signal_emit(self, asked_signal, 0, TRUE);
}

WeftDocument *
weft_run_pair_get_document(WeftRunPair *self, WeftSide side)
{
    return side == WEFT_AFTER ? self->other : weft_viewpoint_get_document(self->runs[side].viewpoint);
}

WeftViewpoint *
weft_run_pair_get_viewpoint(WeftRunPair *self, WeftSide side)
{
    return self->runs[side].viewpoint;
}

void
weft_run_pair_turn_to(WeftRunPair *self, WeftSide side)
{
    if (side == self->current || self->runs[side].viewpoint == NULL)
        return;
    self->current = side;
    g_signal_emit(self, turned_signal, 0);
}

WeftViewpoint *
weft_run_pair_get_current(WeftRunPair *self)
{
    return self->runs[self->current].viewpoint;
}

WeftRange
weft_run_pair_get_anchor(WeftRunPair *self, WeftSide side)
{
    return self->runs[side].anchor;
}

WeftThreadId
weft_run_pair_get_thread(WeftRunPair *self, WeftSide side)
{
    return self->runs[side].thread;
}

WeftRange
weft_run_pair_get_range(WeftRunPair *self, WeftSide side)
{
    const Run *run = &self->runs[side];
    const WeftViewState *state = weft_viewpoint_get_state(run->viewpoint);

    return weft_range_is_empty(run->anchor) ||
                   (state->tables_follow_selection && weft_view_model_has_range(&state->model))
               ? weft_viewpoint_get_table_range(run->viewpoint)
               : run->anchor;
}

char *
weft_run_pair_dup_name(WeftRunPair *self, WeftSide side)
{
    const Run *run = &self->runs[side];
    const WeftRow *row = find_row(run, run->thread);
    g_autofree char *name =
        weft_text_dup_printable(weft_experiment_get_name(weft_viewpoint_get_scene(run->viewpoint)->experiment));
    g_autofree char *thread = row != NULL ? weft_row_dup_label(row) : NULL;

    return g_strjoin(" · ", name, thread, NULL);
}

static void
weft_run_pair_finalize(GObject *object)
{
    drop_other(WEFT_RUN_PAIR(object));
    g_object_unref(WEFT_RUN_PAIR(object)->runs[WEFT_BEFORE].viewpoint);
    G_OBJECT_CLASS(weft_run_pair_parent_class)->finalize(object);
}

static guint
add_signal(const char *name, guint n_flags)
{
    return g_signal_new(name, WEFT_TYPE_RUN_PAIR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, n_flags,
                        G_TYPE_BOOLEAN);
}

static void
weft_run_pair_class_init(WeftRunPairClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_run_pair_finalize;
    changed_signal = add_signal("changed", 0);
    aligned_signal = add_signal("aligned", 0);
    asked_signal = add_signal("asked", 1);
    turned_signal = add_signal("turned", 0);
}

static void
weft_run_pair_init(G_GNUC_UNUSED WeftRunPair *self)
{
}

WeftRunPair *
weft_run_pair_new(WeftViewpoint *viewpoint)
{
    WeftRunPair *self = g_object_new(WEFT_TYPE_RUN_PAIR, NULL);

    self->runs[WEFT_BEFORE].viewpoint = g_object_ref(viewpoint);
    g_signal_connect_object(viewpoint, "changed", G_CALLBACK(on_change), self, G_CONNECT_SWAPPED);
    return self;
}
