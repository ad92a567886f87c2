#include "arrangement.h"

#include "kept-unfolding.h"
#include "screen-size.h"

/* Of the screen's height. With less for each open section, they are too low to read. */
#define HEIGHT_PER_SECTION 220

/* Up to so many first views are no crowd. */
#define FEW_VIEWS 4

static const WeftNode *
get_layout(WeftDocument *document)
{
    return weft_keeper_get_layout(weft_document_get_keeper(document));
}

static const WeftNode *
get_choices(WeftDocument *document, const char *id)
{
    return weft_layout_get_output(get_layout(document), WEFT_OUTPUT_TIMELINE, id);
}

static WeftNode *
edit_choices(WeftDocument *document, const char *id)
{
    return weft_keeper_edit_output(weft_document_get_keeper(document), WEFT_OUTPUT_TIMELINE, id);
}

static gboolean
has_id(gconstpointer output, gconstpointer id)
{
    return g_str_equal(((const WeftOutput *)output)->id, id);
}

/* Views that the saved order does not know come last. */
GPtrArray *
weft_arrangement_dup_order(WeftDocument *document)
{
    const WeftNode *saved = weft_node_get(get_layout(document), "order");
    const WeftScene *scene = weft_document_get_scene(document);
    GPtrArray *rest = g_ptr_array_new(), *order = g_ptr_array_new();
    guint index;

    for (guint i = 0; i < scene->n_views; i++)
        g_ptr_array_add(rest, (gpointer)scene->views[i].output);
    for (guint i = 0; i < weft_node_count(saved); i++) {
        if (g_ptr_array_find_with_equal_func(rest, weft_node_at(saved, i)->text, has_id, &index))
            g_ptr_array_add(order, g_ptr_array_steal_index(rest, index));
    }
    g_ptr_array_extend_and_steal(order, rest);
    return order;
}

void
weft_arrangement_move_past(WeftDocument *document, const char *id, const char *neighbour)
{
    WeftKeeper *keeper = weft_document_get_keeper(document);
    g_autoptr(GPtrArray) order = weft_arrangement_dup_order(document);
    guint from, to;

    if (!g_ptr_array_find_with_equal_func(order, id, has_id, &from) ||
        !g_ptr_array_find_with_equal_func(order, neighbour, has_id, &to))
        return;

    WeftNode *ids = weft_node_put(weft_keeper_edit_layout(keeper), "order", weft_node_new(WEFT_JSON_ARRAY));

    g_ptr_array_insert(order, (int)to, g_ptr_array_steal_index(order, from));
    for (guint i = 0; i < order->len; i++)
        weft_node_append(ids, weft_node_new_text(((const WeftOutput *)order->pdata[i])->id));
    weft_keeper_tell_of_layout(keeper);
}

static gboolean
is_first_view(const WeftView *view)
{
    return view != NULL && view->error == NULL && !view->output->is_on_request;
}

static gboolean
is_open_on_request(WeftDocument *document, const WeftView *view)
{
    const WeftNode *choices = get_choices(document, view->output->id);

    return view->output->is_on_request && weft_node_get_flag(choices, "shown", FALSE) &&
           !weft_node_get_flag(choices, "folded", FALSE);
}

/* Every kernel trace has the views of the machine. One that has a few others was recorded for those, and one that has
 * many was recorded for a look at everything. A view that is asked for later takes the room of CPU Usage alone: the
 * question may have come from any of the others. So do rows beneath a thread, and stacks also that of Call Stack. */
static gboolean
makes_way(WeftDocument *document, const char *id)
{
    static const char *const in_a_crowd[] = {"counters", "call-stack", "cpu-frequency", "cpu-usage", "resources", NULL};
    static const char *const among_few[] = {"cpu-usage", "cpu-frequency", "resources", NULL};
    const WeftScene *scene = weft_document_get_scene(document);
    int n_views = 0,
        n_requested = weft_layout_unfolds_path(get_layout(document)) + weft_layout_unfolds_stacks(get_layout(document));

    if (!is_first_view(weft_scene_find_view(scene, "control-flow")))
        return FALSE;
    if (g_str_equal(id, "call-stack") && weft_layout_unfolds_stacks(get_layout(document)))
        return TRUE;
    for (const WeftView *view = scene->views; view < scene->views + scene->n_views; view++) {
        n_views += is_first_view(view);
        n_requested += is_open_on_request(document, view);
    }

    int surplus = n_views - weft_screen_get_size().height / HEIGHT_PER_SECTION;

    if (g_str_equal(id, "cpu-usage") && n_requested > 0 && surplus + n_requested > 0)
        return TRUE;
    for (const char *const *least_needed = n_views > FEW_VIEWS ? in_a_crowd : among_few;
         *least_needed != NULL && surplus > 0; least_needed++) {
        if (g_str_equal(*least_needed, id))
            return TRUE;
        surplus -= is_first_view(weft_scene_find_view(scene, *least_needed));
    }
    return FALSE;
}

gboolean
weft_arrangement_is_folded(WeftDocument *document, const char *id)
{
    const WeftVerdict *verdict = weft_edition_find(weft_document_get_edition(document), WEFT_OUTPUT_TIMELINE, id);
    gboolean is_in_hand =
        verdict != NULL && weft_library_has_in_hand(weft_document_get_library(document), verdict->file);

    return weft_node_get_flag(get_choices(document, id), "folded", !is_in_hand && makes_way(document, id));
}

void
weft_arrangement_fold(WeftDocument *document, const char *id, gboolean is_folded)
{
    weft_node_set_flag(edit_choices(document, id), "folded", is_folded);
    weft_keeper_tell_of_layout(weft_document_get_keeper(document));
}

const char *
weft_arrangement_get_maximized(WeftDocument *document)
{
    const WeftView *view = weft_scene_find_view(weft_document_get_scene(document),
                                                weft_node_get_text(get_layout(document), "maximized", ""));

    return view != NULL && view->error == NULL ? view->output->id : NULL;
}

void
weft_arrangement_maximize(WeftDocument *document, const char *id)
{
    WeftKeeper *keeper = weft_document_get_keeper(document);

    weft_node_set_text(weft_keeper_edit_layout(keeper), "maximized", id);
    weft_keeper_tell_of_layout(keeper);
}

int
weft_arrangement_get_height(WeftDocument *document, const char *id)
{
    gint64 height = weft_node_get_integer(get_choices(document, id), "height", 0);

    return (int)CLAMP(height, 0, G_MAXINT16);
}

void
weft_arrangement_set_height(WeftDocument *document, const char *id, int height)
{
    weft_node_set_integer(edit_choices(document, id), "height", height);
}

void
weft_arrangement_reset(WeftDocument *document)
{
    static const char *const own_keys[] = {"shown", "folded", "height"};
    WeftKeeper *keeper = weft_document_get_keeper(document);
    WeftNode *layout = weft_keeper_edit_layout(keeper), *views = weft_node_ensure(layout, "views", WEFT_JSON_OBJECT);

    for (guint i = 0; i < weft_node_count(views); i++) {
        for (gsize key = 0; key < G_N_ELEMENTS(own_keys); key++)
            weft_node_put(weft_node_at(views, i), own_keys[key], NULL);
    }
    weft_node_put(layout, "order", NULL);
    weft_node_put(layout, "maximized", NULL);
    weft_node_put(layout, "drawer_height", NULL);
    weft_keeper_tell_of_layout(keeper);
}

void
weft_arrangement_reveal(WeftDocument *document, const WeftVerdict *verdict)
{
    const char *id = verdict->output->id, *maximized = weft_arrangement_get_maximized(document);

    if (maximized != NULL && !g_str_equal(maximized, id))
        weft_arrangement_maximize(document, NULL);
    if (!weft_document_shows(document, verdict))
        weft_document_choose(document, verdict->output, TRUE);
    if (weft_arrangement_is_folded(document, id))
        weft_arrangement_fold(document, id, FALSE);
}
