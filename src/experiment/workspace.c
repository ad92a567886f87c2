#include "workspace.h"

#include "adjustment.h"
#include "live-address.h"
#include "order.h"

WeftWorkspace *
weft_workspace_new(void)
{
    WeftWorkspace *self = g_new(WeftWorkspace, 1);

    *self = (WeftWorkspace){NULL, weft_node_new(WEFT_JSON_OBJECT)};
    return self;
}

WeftWorkspace *
weft_workspace_copy(const WeftWorkspace *self)
{
    WeftWorkspace *copy = g_new(WeftWorkspace, 1);

    *copy = (WeftWorkspace){g_strdup(self->path), weft_node_copy(self->root)};
    return copy;
}

void
weft_workspace_free(WeftWorkspace *self)
{
    g_free(self->path);
    weft_node_free(self->root);
    g_free(self);
}

static gboolean
find_equal(const WeftNode *list, const WeftNode *item, guint *index)
{
    return list != NULL && g_ptr_array_find_with_equal_func(list->children, item, (GEqualFunc)weft_node_equal, index);
}

/* Adds to the list called @key those of @items that are neither there nor in @known. */
static void
add_new_items(WeftNode *parent, const char *key, const WeftNode *items, const WeftNode *known)
{
    for (guint i = 0; i < weft_node_count(items); i++) {
        const WeftNode *item = weft_node_at(items, i);

        if (!find_equal(known, item, NULL) && !find_equal(weft_node_get(parent, key), item, NULL))
            weft_node_append(weft_node_ensure(parent, key, WEFT_JSON_ARRAY), weft_node_copy(item));
    }
}

static void
merge_member(WeftWorkspace *self, const char *key, const WeftNode *before, const WeftNode *after)
{
    WeftNode *own = weft_node_get(self->root, key);
    guint index;

    if (weft_node_equal(before, after))
        return;
    if (!g_str_equal(key, "bookmarks") || weft_node_equal(own, before)) {
        weft_node_put(self->root, key, weft_node_copy(after));
        return;
    }
    for (guint i = 0; i < weft_node_count(before); i++) {
        if (!find_equal(after, weft_node_at(before, i), NULL) && find_equal(own, weft_node_at(before, i), &index))
            g_ptr_array_remove_index(own->children, index);
    }
    add_new_items(self->root, key, after, before);
    weft_workspace_sort_bookmarks(self);
}

void
weft_workspace_merge(WeftWorkspace *self, const WeftWorkspace *before, const WeftWorkspace *after)
{
    const WeftNode *old = before != NULL ? before->root : NULL;

    for (guint i = 0; i < weft_node_count(old); i++) {
        const char *key = weft_node_at(old, i)->key;

        if (weft_node_get(after->root, key) == NULL)
            merge_member(self, key, weft_node_get(old, key), NULL);
    }
    for (guint i = 0; i < weft_node_count(after->root); i++) {
        const char *key = weft_node_at(after->root, i)->key;

        merge_member(self, key, weft_node_get(old, key), weft_node_get(after->root, key));
    }
}

void
weft_workspace_include(WeftWorkspace *self, const WeftWorkspace *other)
{
    static const char *const lists[] = {"traces", "xml", "symbols", "bookmarks"};

    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        add_new_items(self->root, lists[i], weft_node_get(other->root, lists[i]), NULL);
    for (const char *const *key = (const char *[]){"sysroot", "clocks", NULL}; *key != NULL; key++) {
        if (weft_node_get(other->root, *key) != NULL)
            weft_node_put(self->root, *key, weft_node_copy(weft_node_get(other->root, *key)));
    }
    weft_workspace_sort_bookmarks(self);
}

static WeftNode *
get_traces(const WeftWorkspace *self)
{
    return weft_node_get(self->root, "traces");
}

static const char *
get_path(const WeftNode *entry)
{
    return weft_node_get_text(entry, "path", "");
}

GStrv
weft_workspace_dup_traces(const WeftWorkspace *self)
{
    GStrv paths = g_new0(char *, weft_node_count(get_traces(self)) + 1);

    for (guint i = 0; i < weft_node_count(get_traces(self)); i++)
        paths[i] = g_strdup(get_path(weft_node_at(get_traces(self), i)));
    return paths;
}

/* Takes @path. */
static void
add_adjustment(GArray *adjustments, char *path, const WeftNode *node, gint64 inherited_ns)
{
    WeftAdjustment adjustment = {path, weft_node_get_integer(node, "shift_ns", inherited_ns),
                                 weft_node_get_flag(node, "left_out", FALSE)};

    if (weft_node_get(node, "shift_ns") != NULL || adjustment.is_left_out)
        g_array_append_val(adjustments, adjustment);
    else
        g_free(path);
}

GArray *
weft_workspace_dup_adjustments(const WeftWorkspace *self)
{
    GArray *adjustments = weft_adjustments_new();

    for (guint i = 0; i < weft_node_count(get_traces(self)); i++) {
        const WeftNode *entry = weft_node_at(get_traces(self), i), *parts = weft_node_get(entry, "parts");

        add_adjustment(adjustments, g_strdup(get_path(entry)), entry, 0);
        for (guint j = 0; j < weft_node_count(parts); j++)
            add_adjustment(adjustments, g_build_filename(get_path(entry), get_path(weft_node_at(parts, j)), NULL),
                           weft_node_at(parts, j), weft_node_get_integer(entry, "shift_ns", 0));
    }
    return adjustments;
}

/* The last of its traces that is at or above @path, or NULL. */
static WeftNode *
find_entry(const WeftWorkspace *self, const char *path)
{
    for (guint i = weft_node_count(get_traces(self)); i-- > 0;) {
        if (weft_path_get_below(path, get_path(weft_node_at(get_traces(self), i))) != NULL)
            return weft_node_at(get_traces(self), i);
    }
    return NULL;
}

static WeftNode *
append_path(WeftNode *parent, const char *key, const char *path)
{
    WeftNode *item = weft_node_append(weft_node_ensure(parent, key, WEFT_JSON_ARRAY), weft_node_new(WEFT_JSON_OBJECT));

    weft_node_set_text(item, "path", path);
    return item;
}

/* What speaks of exactly @path: @entry, or one of its parts. */
static WeftNode *
ensure_part(WeftNode *entry, const char *path)
{
    const char *rest = weft_path_get_below(path, get_path(entry));
    const WeftNode *parts = weft_node_get(entry, "parts");

    for (guint i = 0; i < weft_node_count(parts); i++) {
        if (g_str_equal(get_path(weft_node_at(parts, i)), rest))
            return weft_node_at(parts, i);
    }
    return *rest == '\0' ? entry : append_path(entry, "parts", rest);
}

void
weft_workspace_add_trace(WeftWorkspace *self, const char *path)
{
    if (find_entry(self, path) == NULL)
        append_path(self->root, "traces", path);
    for (guint i = 0; i < weft_node_count(get_traces(self)); i++) {
        const WeftNode *entry = weft_node_at(get_traces(self), i), *parts = weft_node_get(entry, "parts");

        for (guint j = weft_node_count(parts); j-- > 0;) {
            g_autofree char *whole = g_build_filename(get_path(entry), get_path(weft_node_at(parts, j)), NULL);

            if (weft_path_get_below(whole, path) != NULL)
                weft_node_put(weft_node_at(parts, j), "left_out", NULL);
            if (weft_node_count(weft_node_at(parts, j)) == 1)
                g_ptr_array_remove_index(parts->children, j);
        }
    }
}

void
weft_workspace_remove_trace(WeftWorkspace *self, const char *path)
{
    for (guint i = weft_node_count(get_traces(self)); i-- > 0;) {
        WeftNode *entry = weft_node_at(get_traces(self), i);

        if (g_str_equal(get_path(entry), path))
            g_ptr_array_remove_index(get_traces(self)->children, i);
        else if (weft_path_get_below(path, get_path(entry)) != NULL)
            weft_node_set_flag(ensure_part(entry, path), "left_out", TRUE);
    }
}

void
weft_workspace_shift_trace(WeftWorkspace *self, const char *path, gint64 shift_ns)
{
    WeftNode *entry = find_entry(self, path);

    if (entry != NULL)
        weft_node_set_integer(ensure_part(entry, path), "shift_ns", shift_ns);
}

/* What @adjustments say of the trace at @path, taken together. */
static WeftAdjustment
sum_up(const GArray *adjustments, const char *path)
{
    WeftAdjustment sum = {0};

    for (guint i = 0; i < adjustments->len; i++) {
        const WeftAdjustment *one = &g_array_index(adjustments, WeftAdjustment, i);

        if (weft_path_get_below(path, one->path) != NULL)
            sum = (WeftAdjustment){NULL, one->shift_ns, sum.is_left_out || one->is_left_out};
    }
    return sum;
}

void
weft_workspace_drop_emptied(WeftWorkspace *self, const WeftExperiment *experiment)
{
    g_autoptr(GArray) adjustments = weft_workspace_dup_adjustments(self);

    for (guint i = weft_node_count(get_traces(self)); i-- > 0;) {
        guint n_had = 0, n_left = 0;

        for (guint j = 0; j < weft_experiment_get_n_traces(experiment); j++) {
            const char *path = weft_experiment_get_trace(experiment, j)->path;

            if (weft_path_get_below(path, get_path(weft_node_at(get_traces(self), i))) != NULL) {
                n_had++;
                n_left += !sum_up(adjustments, path).is_left_out;
            }
        }
        if (n_had > 0 && n_left == 0)
            g_ptr_array_remove_index(get_traces(self)->children, i);
    }
}

/* @moves_ns has an element a trace. */
static void
follow_shifts(WeftNode *node, const WeftExperiment *experiment, const gint64 *moves_ns)
{
    WeftRange range = weft_node_get_range(node), reach = {range.start_ns, MAX(range.end_ns, range.start_ns + 1)};
    const gint64 *move_ns = NULL;

    for (guint i = 0; node != NULL && i < weft_experiment_get_n_traces(experiment); i++) {
        if (!weft_range_overlaps(reach, weft_trace_get_range(weft_experiment_get_trace(experiment, i))))
            continue;
        if (move_ns != NULL && *move_ns != moves_ns[i])
            return;
        move_ns = &moves_ns[i];
    }
    if (move_ns != NULL && *move_ns <= WEFT_MAX_TIME_NS - range.end_ns &&
        *move_ns >= -WEFT_MAX_TIME_NS - range.start_ns)
        weft_node_set_range(node, (WeftRange){range.start_ns + *move_ns, range.end_ns + *move_ns});
}

void
weft_workspace_follow_shifts(WeftWorkspace *self, const WeftExperiment *experiment)
{
    g_autoptr(GArray) adjustments = weft_workspace_dup_adjustments(self);
    g_autofree gint64 *moves_ns = g_new0(gint64, weft_experiment_get_n_traces(experiment) + 1);
    const WeftNode *bookmarks = weft_workspace_get_bookmarks(self), *place = weft_node_get(self->root, "place");

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        moves_ns[i] = sum_up(adjustments, trace->path).shift_ns - trace->user_shift_ns;
    }
    for (guint i = 0; i < weft_node_count(bookmarks); i++)
        follow_shifts(weft_node_at(bookmarks, i), experiment, moves_ns);
    follow_shifts(weft_node_get(place, "visible"), experiment, moves_ns);
    follow_shifts(weft_node_get(place, "selection"), experiment, moves_ns);
    weft_workspace_sort_bookmarks(self);
}

const char *
weft_workspace_find_missing(const WeftWorkspace *self)
{
    for (guint i = 0; i < weft_node_count(get_traces(self)); i++) {
        const char *path = get_path(weft_node_at(get_traces(self), i));

        if (!weft_path_is_live(path) && !g_file_test(path, G_FILE_TEST_EXISTS))
            return path;
    }
    return NULL;
}

static void
follow_move(WeftNode *path, const char *old_folder, const char *new_folder)
{
    const char *rest = path != NULL ? weft_path_get_below(path->text, old_folder) : NULL;
    g_autofree char *moved = rest != NULL ? g_build_filename(new_folder, rest, NULL) : NULL;

    if (moved != NULL && !g_file_test(path->text, G_FILE_TEST_EXISTS) && g_file_test(moved, G_FILE_TEST_EXISTS)) {
        g_free(path->text);
        path->text = g_steal_pointer(&moved);
    }
}

void
weft_workspace_relocate(WeftWorkspace *self, const char *old_path, const char *new_path)
{
    g_autofree char *old_folder = g_path_get_dirname(old_path);
    g_autofree char *new_folder = g_path_get_dirname(new_path);
    const WeftNode *lists[] = {weft_node_get(self->root, "xml"), weft_node_get(self->root, "symbols"),
                               weft_node_get(weft_node_get(self->root, "comparison"), "traces")};
    WeftNode *entry = find_entry(self, old_path);

    g_return_if_fail(entry != NULL);
    weft_node_set_text(entry, "path", new_path);
    for (guint i = 0; i < weft_node_count(get_traces(self)); i++)
        follow_move(weft_node_get(weft_node_at(get_traces(self), i), "path"), old_folder, new_folder);
    for (gsize list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < weft_node_count(lists[list]); i++)
            follow_move(weft_node_at(lists[list], i), old_folder, new_folder);
    }
    follow_move(weft_node_get(self->root, "sysroot"), old_folder, new_folder);
}

const WeftNode *
weft_workspace_get_bookmarks(const WeftWorkspace *self)
{
    return weft_node_get(self->root, "bookmarks");
}

WeftNode *
weft_workspace_find_bookmark(const WeftWorkspace *self, WeftRange range)
{
    const WeftNode *bookmarks = weft_workspace_get_bookmarks(self);

    for (guint i = 0; i < weft_node_count(bookmarks); i++) {
        if (weft_range_equal(weft_node_get_range(weft_node_at(bookmarks, i)), range))
            return weft_node_at(bookmarks, i);
    }
    return NULL;
}

WeftNode *
weft_workspace_add_bookmark(WeftWorkspace *self, WeftRange range)
{
    WeftNode *bookmark =
        weft_node_append(weft_node_ensure(self->root, "bookmarks", WEFT_JSON_ARRAY), weft_node_new(WEFT_JSON_OBJECT));

    weft_node_set_range(bookmark, range);
    weft_workspace_sort_bookmarks(self);
    return bookmark;
}

void
weft_workspace_remove_bookmark(WeftWorkspace *self, WeftNode *bookmark)
{
    g_ptr_array_remove(weft_workspace_get_bookmarks(self)->children, bookmark);
}

int
weft_bookmark_compare_ranges(WeftRange a, WeftRange b)
{
    if (a.start_ns != b.start_ns)
        return WEFT_COMPARE(a.start_ns, b.start_ns);
    return WEFT_COMPARE(a.end_ns, b.end_ns);
}

static int
compare_bookmarks(gconstpointer a, gconstpointer b)
{
    return weft_bookmark_compare_ranges(weft_node_get_range(*(WeftNode *const *)a),
                                        weft_node_get_range(*(WeftNode *const *)b));
}

void
weft_workspace_sort_bookmarks(WeftWorkspace *self)
{
    if (weft_workspace_get_bookmarks(self) != NULL)
        g_ptr_array_sort(weft_workspace_get_bookmarks(self)->children, compare_bookmarks);
}
