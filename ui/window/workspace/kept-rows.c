#include "kept-rows.h"

#include "row-reference.h"

#define DATA_KEY "weft-kept-rows"
#define WRITTEN_KEY "weft-written-rows"

typedef struct {
    WeftViewpoint *viewpoint; /* the scroller keeps it */
    const char *id;           /* interned */
    gboolean is_owed;
} Top;

static const struct {
    const char *key;
    glong offset;
} lists[] = {
    {"pinned", offsetof(WeftRowChoices, pinned)},
    {"hidden", offsetof(WeftRowChoices, hidden)},
    {"toggled", offsetof(WeftRowChoices, toggled)},
};

static WeftKeeper *
get_keeper(WeftViewpoint *viewpoint)
{
    return weft_document_get_keeper(weft_viewpoint_get_document(viewpoint));
}

static const WeftNode *
get_saved(WeftViewpoint *viewpoint, const char *id)
{
    return weft_layout_get_output(weft_keeper_get_layout(get_keeper(viewpoint)), WEFT_OUTPUT_TIMELINE, id);
}

/* Takes @value, which may be NULL. A view that has nothing to keep gets no entry. */
static void
keep(WeftViewpoint *viewpoint, const char *id, const char *key, WeftNode *value)
{
    if (!weft_node_equal(weft_node_get(get_saved(viewpoint, id), key), value))
        weft_node_put(weft_keeper_edit_output(get_keeper(viewpoint), WEFT_OUTPUT_TIMELINE, id), key, value);
    else if (value != NULL)
        weft_node_free(value);
}

/* From a view's id to its choices as they were last written for this scene. */
static GHashTable *
get_written(WeftViewpoint *viewpoint)
{
    return g_object_get_data(G_OBJECT(viewpoint), WRITTEN_KEY);
}

/* A list may name thousands of rows, so one that has not changed is left alone. */
static void
write_choices(WeftViewpoint *viewpoint, guint view)
{
    const WeftScene *scene = weft_viewpoint_get_scene(viewpoint);
    const char *id = scene->views[view].output->id;
    const WeftRowChoices *choices = weft_viewpoint_get_row_choices(viewpoint, id);
    const WeftRowChoices *written = g_hash_table_lookup(get_written(viewpoint), id);

    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        const GArray *keys = G_STRUCT_MEMBER(GArray *const, choices, lists[i].offset);

        if (written == NULL || !weft_row_keys_equal(keys, G_STRUCT_MEMBER(GArray *const, written, lists[i].offset)))
            keep(viewpoint, id, lists[i].key,
                 weft_row_references_new(scene, view, keys, weft_node_get(get_saved(viewpoint, id), lists[i].key)));
    }
    g_hash_table_insert(get_written(viewpoint), g_strdup(id), weft_row_choices_copy(choices));
    keep(viewpoint, id, "sort",
         choices->order != WEFT_ROWS_AS_BUILT ? weft_node_new_text(weft_row_order_names[choices->order]) : NULL);
}

static void
read_choices(WeftViewpoint *viewpoint, guint view)
{
    const WeftScene *scene = weft_viewpoint_get_scene(viewpoint);
    const char *id = scene->views[view].output->id;
    const WeftNode *saved = get_saved(viewpoint, id);
    g_autoptr(WeftRowChoices) choices = weft_row_choices_copy(weft_viewpoint_get_row_choices(viewpoint, id));

    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        weft_row_references_add_keys(weft_node_get(saved, lists[i].key), scene, view,
                                     G_STRUCT_MEMBER(GArray *, choices, lists[i].offset));
    for (WeftRowOrder order = 0; order < WEFT_N_ROW_ORDERS; order++) {
        if (g_str_equal(weft_row_order_names[order], weft_node_get_text(saved, "sort", "")))
            choices->order = order;
    }
    weft_viewpoint_set_row_choices(viewpoint, id, choices);
}

static void
visit_timelines(WeftViewpoint *viewpoint, void (*visit)(WeftViewpoint *viewpoint, guint view))
{
    const WeftScene *scene = weft_viewpoint_get_scene(viewpoint);

    for (guint i = 0; i < scene->n_views; i++) {
        if (scene->views[i].timeline != NULL)
            visit(viewpoint, i);
    }
}

static void
on_change(WeftViewpoint *viewpoint, guint changes)
{
    if (changes == WEFT_CHANGE_ROWS)
        visit_timelines(viewpoint, write_choices);
}

/* Each scene may bring rows that were spoken of. */
static void
restore(WeftViewpoint *viewpoint)
{
    g_hash_table_remove_all(get_written(viewpoint));
    g_signal_handlers_block_by_func(viewpoint, on_change, NULL);
    visit_timelines(viewpoint, read_choices);
    g_signal_handlers_unblock_by_func(viewpoint, on_change, NULL);
}

void
weft_kept_rows_attach(WeftViewpoint *viewpoint)
{
    g_object_set_data_full(
        G_OBJECT(viewpoint), WRITTEN_KEY,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)weft_row_choices_free),
        (GDestroyNotify)g_hash_table_unref);
    g_signal_connect(viewpoint, "changed", G_CALLBACK(on_change), NULL);
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "scene-changed", G_CALLBACK(restore), viewpoint,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    restore(viewpoint);
}

static void
on_scrolled(WeftRowScroller *scroller)
{
    Top *self = g_object_get_data(G_OBJECT(scroller), DATA_KEY);
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    const WeftRowList *rows = weft_row_scroller_get_rows(scroller);
    GtkAdjustment *adjustment = weft_row_scroller_get_adjustment(scroller);
    guint view = weft_viewpoint_locate_view(self->viewpoint, self->id), row;

    if (rows == NULL || weft_row_list_get_timeline(rows) != weft_viewpoint_find_timeline(self->viewpoint, self->id) ||
        gtk_adjustment_get_page_size(adjustment) == 0 ||
        weft_document_is_loading(weft_viewpoint_get_document(self->viewpoint)))
        return;
    if (!self->is_owed) {
        row = gtk_adjustment_get_value(adjustment) > 0 ? weft_row_scroller_get_row_at(scroller, 0) : WEFT_NO_ROW;
        keep(self->viewpoint, self->id, "top", row != WEFT_NO_ROW ? weft_row_reference_new(scene, view, row) : NULL);
        return;
    }
    self->is_owed = FALSE;
    if (weft_row_reference_find(weft_node_get(get_saved(self->viewpoint, self->id), "top"), scene,
                                weft_viewpoint_get_model(self->viewpoint)->visible.start_ns, &view, &row) &&
        view == weft_viewpoint_locate_view(self->viewpoint, self->id))
        gtk_adjustment_set_value(adjustment,
                                 (double)weft_row_list_locate(rows, row) * weft_row_scroller_get_row_height(scroller));
}

void
weft_kept_rows_attach_scroller(WeftRowScroller *scroller, WeftViewpoint *viewpoint, const char *id)
{
    Top *self = g_new(Top, 1);

    *self = (Top){viewpoint, g_intern_string(id), TRUE};
    g_object_set_data_full(G_OBJECT(scroller), DATA_KEY, self, g_free);
    g_signal_connect(scroller, "changed", G_CALLBACK(on_scrolled), NULL);
    g_signal_connect_object(weft_row_scroller_get_adjustment(scroller), "changed", G_CALLBACK(on_scrolled), scroller,
                            G_CONNECT_SWAPPED);
}
