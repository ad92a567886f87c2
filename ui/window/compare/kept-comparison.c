#include "kept-comparison.h"

#include "turns.h"
#include "workspace/row-reference.h"

#define DATA_KEY "weft-kept-comparison"
#define MEMBER "comparison"

typedef struct {
    WeftRunPair *pair;
    WeftNode *owed; /* what was saved, until it has been restored; or NULL */
} Kept;

static const char *const side_keys[WEFT_N_SIDES] = {"before", "after"};

static Kept *
get_kept(GtkWidget *runs)
{
    return g_object_get_data(G_OBJECT(runs), DATA_KEY);
}

static WeftKeeper *
get_keeper(const Kept *self)
{
    return weft_document_get_keeper(weft_run_pair_get_document(self->pair, WEFT_BEFORE));
}

static const WeftNode *
get_saved(const Kept *self)
{
    return weft_node_get(weft_keeper_get_workspace(get_keeper(self))->root, MEMBER);
}

static void
write_range(WeftNode *parent, const char *key, WeftRange range)
{
    if (!weft_range_is_empty(range))
        weft_node_set_range(weft_node_ensure(parent, key, WEFT_JSON_OBJECT), range);
}

/* The two sides of one trace share a workspace, whose place can only be that of one. */
static WeftNode *
describe(WeftRunPair *pair)
{
    const char *const *paths = weft_document_get_paths(weft_run_pair_get_document(pair, WEFT_AFTER));
    const WeftViewModel *first = weft_viewpoint_get_model(weft_run_pair_get_viewpoint(pair, WEFT_BEFORE));
    WeftNode *comparison = weft_node_new(WEFT_JSON_OBJECT);

    if (!g_strv_equal(paths, weft_document_get_paths(weft_run_pair_get_document(pair, WEFT_BEFORE))))
        weft_node_set_texts(comparison, "traces", paths);
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        WeftViewpoint *viewpoint = weft_run_pair_get_viewpoint(pair, side);
        const WeftViewModel *model = weft_viewpoint_get_model(viewpoint);
        WeftNode *run = weft_node_ensure(comparison, side_keys[side], WEFT_JSON_OBJECT);

        write_range(run, "anchor", weft_run_pair_get_anchor(pair, side));
        weft_node_put(
            run, "thread",
            weft_thread_reference_new(weft_viewpoint_get_scene(viewpoint), weft_run_pair_get_thread(pair, side)));
        if (weft_view_model_has_range(model))
            write_range(run, "selection", model->selection);
    }
    write_range(comparison, "visible", first->visible);
    return comparison;
}

/* Empty if it is not there, or the traces have been recorded anew under the same name. */
static WeftRange
read_range(const WeftNode *parent, const char *key, WeftRange extent)
{
    WeftRange range = weft_node_get_range(weft_node_get(parent, key));

    return weft_range_overlaps(range, extent) ? range : (WeftRange){0};
}

static void
restore(WeftRunPair *pair, const WeftNode *comparison)
{
    WeftViewpoint *first = weft_run_pair_get_viewpoint(pair, WEFT_BEFORE);
    WeftRange anchors[WEFT_N_SIDES];
    WeftThreadId threads[WEFT_N_SIDES];

    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        WeftViewpoint *viewpoint = weft_run_pair_get_viewpoint(pair, side);
        const WeftNode *run = weft_node_get(comparison, side_keys[side]);
        WeftRange extent = weft_document_get_extent(weft_run_pair_get_document(pair, side));
        WeftRange selection = read_range(run, "selection", extent);
        WeftViewModel *model = &weft_viewpoint_edit(viewpoint)->model;

        anchors[side] = read_range(run, "anchor", extent);
        threads[side] = weft_thread_reference_find(weft_node_get(run, "thread"), weft_viewpoint_get_scene(viewpoint),
                                                   anchors[side].start_ns);
        if (!weft_range_is_empty(selection))
            weft_view_model_select(model, selection.start_ns, selection.end_ns);
        else if (weft_view_model_has_range(model))
            model->has_selection = FALSE;
        weft_viewpoint_commit(viewpoint);
    }
    if (!weft_range_is_empty(anchors[WEFT_BEFORE]) && !weft_range_is_empty(anchors[WEFT_AFTER]))
        weft_run_pair_anchor(pair, anchors, threads);

    WeftViewModel *model = &weft_viewpoint_edit(first)->model;
    WeftRange visible = read_range(comparison, "visible", model->extent);

    if (!weft_range_is_empty(visible))
        weft_view_model_show(model, visible);
    weft_viewpoint_commit(first);
}

static gboolean
have_loaded(WeftRunPair *pair)
{
    return !weft_document_is_loading(weft_run_pair_get_document(pair, WEFT_BEFORE)) &&
           !weft_document_is_loading(weft_run_pair_get_document(pair, WEFT_AFTER));
}

static void update(GtkWidget *runs);

static gboolean
pay_owed(GtkWidget *runs)
{
    Kept *self = get_kept(runs);

    if (self->owed != NULL && gtk_widget_get_root(runs) != NULL &&
        weft_run_pair_get_viewpoint(self->pair, WEFT_AFTER) != NULL && have_loaded(self->pair)) {
        restore(self->pair, self->owed);
        g_clear_pointer(&self->owed, weft_node_free);
        update(runs);
    }
    return G_SOURCE_REMOVE;
}

/* A run that cannot be opened stays in the workspace until the user stops comparing. */
static void
update(GtkWidget *runs)
{
    Kept *self = get_kept(runs);

    if (weft_run_pair_get_document(self->pair, WEFT_AFTER) == NULL) {
        g_clear_pointer(&self->owed, weft_node_free);
        if (get_saved(self) != NULL)
            weft_node_put(weft_keeper_edit(get_keeper(self))->root, MEMBER, NULL);
        return;
    }
    if (weft_run_pair_get_viewpoint(self->pair, WEFT_AFTER) == NULL || (self->owed != NULL && !have_loaded(self->pair)))
        return;

    /* The other run's widgets have just been built, and are enough for one turn. */
    if (self->owed != NULL) {
        weft_take_turn(G_PRIORITY_DEFAULT_IDLE, G_CALLBACK(pay_owed), G_OBJECT(runs));
        return;
    }

    g_autoptr(WeftNode) comparison = describe(self->pair);

    if (get_saved(self) == NULL || !weft_node_equal(get_saved(self), comparison))
        weft_node_put(weft_keeper_edit(get_keeper(self))->root, MEMBER, g_steal_pointer(&comparison));
}

/* A saved comparison may be yet to open. */
static void
update_if_comparing(GtkWidget *runs)
{
    if (weft_run_pair_get_document(get_kept(runs)->pair, WEFT_AFTER) != NULL)
        update(runs);
}

static void
on_view_changed(GtkWidget *runs, guint changes)
{
    if ((changes & WEFT_CHANGE_VISIBLE) != 0 && get_kept(runs)->owed == NULL)
        update_if_comparing(runs);
}

static void
on_asked(GtkWidget *runs)
{
    on_view_changed(runs, WEFT_CHANGE_VISIBLE);
}

static gboolean
reopen(GtkWidget *runs, G_GNUC_UNUSED GdkFrameClock *clock, G_GNUC_UNUSED gpointer data)
{
    Kept *self = get_kept(runs);

    if (gtk_widget_get_height(runs) == 0)
        return G_SOURCE_CONTINUE;
    if (get_saved(self) == NULL || weft_run_pair_get_document(self->pair, WEFT_AFTER) != NULL)
        return G_SOURCE_REMOVE;

    g_auto(GStrv) paths = weft_node_dup_texts(weft_node_get(get_saved(self), "traces"));

    self->owed = weft_node_copy(get_saved(self));
    weft_run_pair_open(self->pair, *paths != NULL ? (const char *const *)paths : NULL);
    return G_SOURCE_REMOVE;
}

gboolean
weft_kept_comparison_is_returning(GtkWidget *runs)
{
    return get_kept(runs)->owed != NULL;
}

static void
kept_free(gpointer data)
{
    Kept *self = data;

    g_clear_pointer(&self->owed, weft_node_free);
    g_object_unref(self->pair);
    g_free(self);
}

void
weft_kept_comparison_attach(GtkWidget *runs, WeftRunPair *pair)
{
    Kept *self = g_memdup2(&(Kept){g_object_ref(pair)}, sizeof(Kept));

    g_object_set_data_full(G_OBJECT(runs), DATA_KEY, self, kept_free);
    g_signal_connect_object(pair, "changed", G_CALLBACK(update), runs, G_CONNECT_SWAPPED);
    g_signal_connect_object(pair, "asked", G_CALLBACK(on_asked), runs, G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_run_pair_get_viewpoint(pair, WEFT_BEFORE), "changed", G_CALLBACK(on_view_changed),
                            runs, G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_run_pair_get_document(pair, WEFT_BEFORE), "progress", G_CALLBACK(update_if_comparing),
                            runs, G_CONNECT_SWAPPED);
    if (get_saved(self) != NULL)
        gtk_widget_add_tick_callback(runs, reopen, NULL, NULL);
}
