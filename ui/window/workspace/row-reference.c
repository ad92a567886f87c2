#include "row-reference.h"

#include "containers/containers.h"
#include "navigation.h"
#include "row-choices.h"

static const char *
get_host_id(const WeftScene *scene, const WeftRow *row)
{
    return row->host < weft_experiment_get_n_hosts(scene->experiment)
               ? weft_experiment_get_host(scene->experiment, row->host)->id
               : "";
}

static gboolean
is_host_heading(const WeftScene *scene, const WeftRow *row)
{
    return row->parent == WEFT_NO_ROW && row->host < weft_experiment_get_n_hosts(scene->experiment) &&
           strstr(row->name, weft_experiment_get_host(scene->experiment, row->host)->name) != NULL &&
           weft_experiment_get_n_hosts(scene->experiment) > 1 && row->history == NULL;
}

/* "CPU 0/State": its ancestors up to one that has a number, less the heading that only comes with a second host. */
static char *
dup_parent_name(const WeftScene *scene, const WeftTimeline *timeline, const WeftRow *row)
{
    GString *path = g_string_new(NULL);

    while (row->parent != WEFT_NO_ROW && !is_host_heading(scene, weft_timeline_get_row(timeline, row->parent))) {
        row = weft_timeline_get_row(timeline, row->parent);

        g_autofree char *note = weft_note_dup_host_id(row->note);
        g_autofree char *name = g_strconcat(row->name, *note != '\0' ? " " : "", note, path->len > 0 ? "/" : "", NULL);

        g_string_prepend(path, name);
        if (*row->note != '\0')
            break;
    }
    return g_string_free(path, FALSE);
}

WeftNode *
weft_row_reference_new(const WeftScene *scene, guint view, guint row)
{
    const WeftRow *about = weft_scene_get_row(scene, view, row);
    g_autofree char *parent = dup_parent_name(scene, scene->views[view].timeline, about);
    g_autofree char *note = weft_note_dup_host_id(about->note);
    WeftNode *self = weft_node_new(WEFT_JSON_OBJECT);

    weft_node_set_text(self, "view", scene->views[view].output->id);
    weft_node_set_text(self, "host", get_host_id(scene, about));
    weft_node_set_text(self, "parent", parent);
    weft_node_set_text(self, "name", about->name);
    weft_node_set_text(self, "note", note);
    return self;
}

/* Bytes that are not UTF-8 were replaced when they were saved. */
static gboolean
is_called(const char *text, const char *saved)
{
    if (g_str_equal(text, saved) || strstr(saved, "\ufffd") == NULL)
        return g_str_equal(text, saved);

    g_autofree char *valid = g_utf8_make_valid(text, -1);

    return g_str_equal(valid, saved);
}

gboolean
weft_row_reference_find(const WeftNode *self, const WeftScene *scene, gint64 time_ns, guint *view, guint *row)
{
    const WeftView *found = weft_scene_find_view(scene, weft_node_get_text(self, "view", ""));
    const WeftTimeline *timeline = found != NULL ? found->timeline : NULL;
    const char *name = weft_node_get_text(self, "name", ""), *note = weft_node_get_text(self, "note", "");
    int best = -1;

    for (guint i = 0; timeline != NULL && i < timeline->rows->len; i++) {
        const WeftRow *one = weft_timeline_get_row(timeline, i);
        g_autofree char *own_note = weft_note_dup_host_id(one->note);

        if (!is_called(one->name, name) || !is_called(own_note, note) ||
            !is_called(get_host_id(scene, one), weft_node_get_text(self, "host", "")))
            continue;

        /* The parent only settles ties, since it may not be known yet. */
        g_autofree char *parent = dup_parent_name(scene, timeline, one);
        int score = 2 * is_called(parent, weft_node_get_text(self, "parent", "")) +
                    (one->history != NULL &&
                     weft_range_contains(weft_history_get_extent(one->history, one->attribute), time_ns));

        if (score > best) {
            best = score;
            *view = (guint)(found - scene->views);
            *row = i;
        }
    }
    return best >= 0;
}

WeftNode *
weft_thread_reference_new(const WeftScene *scene, WeftThreadId thread)
{
    guint view, row;

    return weft_view_model_find_row(&(WeftViewModel){.focus = thread}, scene, &view, &row)
               ? weft_row_reference_new(scene, view, row)
               : NULL;
}

WeftThreadId
weft_thread_reference_find(const WeftNode *self, const WeftScene *scene, gint64 time_ns)
{
    guint view, row;

    return weft_row_reference_find(self, scene, time_ns, &view, &row) ? weft_scene_get_row(scene, view, row)->thread
                                                                      : WEFT_NO_THREAD;
}

static char *
dup_identity(const WeftNode *reference)
{
    g_autofree char *text =
        g_strjoin("\n", weft_node_get_text(reference, "host", ""), weft_node_get_text(reference, "parent", ""),
                  weft_node_get_text(reference, "name", ""), weft_node_get_text(reference, "note", ""), NULL);

    return g_utf8_make_valid(text, -1);
}

/* Adds the keys of the rows that @list names, and returns the identities that were found. */
static GHashTable *
find_rows(const WeftNode *list, const WeftScene *scene, guint view, GArray *keys)
{
    const WeftTimeline *timeline = scene->views[view].timeline;
    g_autoptr(GHashTable) identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) notes = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < weft_node_count(list); i++) {
        g_hash_table_add(identities, dup_identity(weft_node_at(list, i)));
        g_hash_table_add(notes, (char *)weft_node_get_text(weft_node_at(list, i), "note", ""));
    }
    for (guint i = 0; list != NULL && i < timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        /* That rules out nearly all threads at little cost. */
        if (!g_hash_table_contains(notes, row->note) && g_str_is_ascii(row->note))
            continue;

        g_autoptr(WeftNode) reference = weft_row_reference_new(scene, view, i);
        g_autofree char *identity = dup_identity(reference);

        if (g_hash_table_contains(identities, identity)) {
            weft_row_keys_set(keys, row->key, TRUE);
            g_hash_table_add(found, g_steal_pointer(&identity));
        }
    }
    return found;
}

void
weft_row_references_add_keys(const WeftNode *list, const WeftScene *scene, guint view, GArray *keys)
{
    g_hash_table_unref(find_rows(list, scene, view, keys));
}

WeftNode *
weft_row_references_new(const WeftScene *scene, guint view, const GArray *keys, const WeftNode *earlier)
{
    const WeftTimeline *timeline = scene->views[view].timeline;
    g_autoptr(GArray) earlier_keys = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GHashTable) found = find_rows(earlier, scene, view, earlier_keys);
    g_autoptr(WeftNode) list = weft_node_new(WEFT_JSON_ARRAY);

    for (guint i = 0; keys->len > 0 && i < timeline->rows->len; i++) {
        if (weft_row_keys_have(keys, weft_timeline_get_row(timeline, i)->key))
            weft_node_put(weft_node_append(list, weft_row_reference_new(scene, view, i)), "view", NULL);
    }
    for (guint i = 0; i < weft_node_count(earlier); i++) {
        g_autofree char *identity = dup_identity(weft_node_at(earlier, i));

        if (!g_hash_table_contains(found, identity))
            weft_node_append(list, weft_node_copy(weft_node_at(earlier, i)));
    }
    return weft_node_count(list) > 0 ? g_steal_pointer(&list) : NULL;
}
