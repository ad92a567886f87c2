#include "flame-builder.h"

#include <glib/gi18n.h>

#define FIRST_SLOT_BITS 10
#define N_NEAR_CHILDREN 3
#define PREFETCHED_TURNS 12

enum {
    LABEL_OF_ROOT,
    LABEL_OF_REST,
};

typedef struct {
    guint32 label;
    guint32 path; /* the root for none */
} Child;

/* A path comes after its parent. Most have few children, and finding those here spares two waits for memory. */
typedef struct {
    guint32 parent;
    guint32 label;
    gint64 own;
    gint64 n_calls;
    Child near_children[N_NEAR_CHILDREN];
} Path;

struct WeftFlameBuilder {
    WeftFlameGraph *graph;
    guint32 max_paths;
    GArray *paths;
    guint32 *slots; /* the other children, in an open hash table that is at most half full; the root marks a free one */
    guint slot_bits;
    guint32 n_taken_slots;
};

static void
start_paths(WeftFlameBuilder *self)
{
    self->paths = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Path)), 1);
    self->slot_bits = FIRST_SLOT_BITS;
    self->n_taken_slots = 0;
    g_free(self->slots);
    self->slots = g_new0(guint32, 1 << FIRST_SLOT_BITS);
}

WeftFlameBuilder *
weft_flame_builder_new(WeftFlameUnit unit, guint32 max_paths)
{
    WeftFlameBuilder *self = g_new(WeftFlameBuilder, 1);

    *self = (WeftFlameBuilder){g_atomic_rc_box_new(WeftFlameGraph), max_paths};
    *self->graph = (WeftFlameGraph){unit, .labels = g_array_new(FALSE, FALSE, sizeof(WeftFlameLabel)),
                                    .texts = g_string_chunk_new(4096)};
    weft_flame_builder_add_label(self, (WeftFlameLabel){WEFT_FLAME_GROUP, _("All")});
    weft_flame_builder_add_label(self, (WeftFlameLabel){WEFT_FLAME_REST, "[more]"});
    start_paths(self);
    return self;
}

void
weft_flame_builder_free(WeftFlameBuilder *self)
{
    g_clear_pointer(&self->graph, weft_flame_graph_unref);
    g_array_unref(self->paths);
    g_free(self->slots);
    g_free(self);
}

guint32
weft_flame_builder_add_label(WeftFlameBuilder *self, WeftFlameLabel label)
{
    const char **texts[] = {&label.name, &label.id, &label.place};

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (*texts[i] != NULL)
            *texts[i] = g_string_chunk_insert(self->graph->texts, *texts[i]);
    }
    return g_array_append_val(self->graph->labels, label)->len - 1;
}

static inline Path *
get_path(const WeftFlameBuilder *self, guint32 path)
{
    return &g_array_index(self->paths, Path, path);
}

static const WeftFlameLabel *
get_label(const WeftFlameBuilder *self, guint32 label)
{
    return &g_array_index(self->graph->labels, WeftFlameLabel, label);
}

static inline guint32 *
find_slot(const WeftFlameBuilder *self, guint32 parent, guint32 label)
{
    guint64 index = ((guint64)label << 32 | parent) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - self->slot_bits);

    for (;; index = (index + 1) & ((1u << self->slot_bits) - 1)) {
        guint32 *slot = &self->slots[index];

        if (*slot == WEFT_FLAME_ROOT ||
            (get_path(self, *slot)->parent == parent && get_path(self, *slot)->label == label))
            return slot;
    }
}

static void
grow_slots(WeftFlameBuilder *self)
{
    g_autofree guint32 *old = self->slots;
    gsize n_old = (gsize)1 << self->slot_bits++;

    self->slots = g_new0(guint32, 2 * n_old);
    for (gsize i = 0; i < n_old; i++) {
        if (old[i] != WEFT_FLAME_ROOT)
            *find_slot(self, get_path(self, old[i])->parent, get_path(self, old[i])->label) = old[i];
    }
}

/* Where the number of a child is, or else is to go. */
static inline guint32 *
find_child(const WeftFlameBuilder *self, guint32 parent, guint32 label)
{
    Child *children = get_path(self, parent)->near_children;

    for (guint i = 0; i < N_NEAR_CHILDREN; i++) {
        if (children[i].label == label || children[i].path == WEFT_FLAME_ROOT)
            return &children[i].path;
    }
    return find_slot(self, parent, label);
}

G_GNUC_NO_INLINE static guint32
add_path(WeftFlameBuilder *self, guint32 parent, guint32 label)
{
    if (get_path(self, parent)->label == LABEL_OF_REST)
        return parent;
    if (self->paths->len >= self->max_paths && get_label(self, label)->kind != WEFT_FLAME_GROUP)
        label = LABEL_OF_REST;

    guint32 *place = find_child(self, parent, label), path = self->paths->len;
    Child *child = get_path(self, parent)->near_children, *end = child + N_NEAR_CHILDREN;

    if (*place != WEFT_FLAME_ROOT)
        return *place;
    *place = path;
    while (child < end && child->path != path)
        child++;
    if (child < end)
        child->label = label;
    else
        self->n_taken_slots++;
    g_array_append_vals(self->paths, &(Path){parent, label}, 1);
    if (self->n_taken_slots >> (self->slot_bits - 1) != 0)
        grow_slots(self);
    return path;
}

guint32
weft_flame_builder_extend(WeftFlameBuilder *self, guint32 path, guint32 label)
{
    guint32 known = *find_child(self, path, label);

    if (known == WEFT_FLAME_ROOT)
        return add_path(self, path, label);
    __builtin_prefetch(get_path(self, known));
    __builtin_prefetch(&get_path(self, known)->near_children[N_NEAR_CHILDREN - 1]);
    return known;
}

/* Threads that last for centuries, as in a damaged trace, must not wrap round. */
static inline gint64
add_weights(gint64 a, gint64 b)
{
    return a > G_MAXINT64 - b ? G_MAXINT64 : a + b;
}

void
weft_flame_builder_add(WeftFlameBuilder *self, guint32 path, gint64 weight, gint64 n_calls)
{
    get_path(self, path)->own = add_weights(get_path(self, path)->own, weight);
    get_path(self, path)->n_calls += n_calls;
}

/* One stack that is being turned over. */
typedef struct {
    guint32 stack; /* this and the next are old paths */
    guint32 rest;  /* what is left of it */
    guint32 inverted;
} Turn;

static GArray *
start_turns(WeftFlameBuilder *self, const Path *old, guint32 n_old)
{
    GArray *turns = g_array_new(FALSE, FALSE, sizeof(Turn));
    g_autofree guint32 *groups = g_new0(guint32, n_old);

    for (guint32 i = 0; i < n_old; i++) {
        groups[i] = groups[old[i].parent];
        if (i > 0 && get_label(self, old[i].label)->kind == WEFT_FLAME_GROUP)
            groups[i] = weft_flame_builder_extend(self, groups[i], old[i].label);
        g_array_append_vals(turns, &(Turn){i, i, groups[i]}, 1);
    }
    return turns;
}

/* The result can be the square of the depth in size. It grows a level at a time, so that if room runs out, it is the
 * farthest callers that are left out. */
void
weft_flame_builder_invert(WeftFlameBuilder *self, GCancellable *cancellable)
{
    g_autoptr(GArray) old_paths = self->paths;
    const Path *old = (const Path *)old_paths->data;

    start_paths(self);
    self->graph->is_bottom_up = TRUE;

    g_autoptr(GArray) turns = start_turns(self, old, old_paths->len);

    while (turns->len > 0 && !g_cancellable_is_cancelled(cancellable)) {
        guint n_kept = 0;

        for (guint i = 0; i < turns->len; i++) {
            Turn turn = g_array_index(turns, Turn, i);
            const Path *next = &old[turn.rest];
            const Turn *later = &g_array_index(turns, Turn, MIN(i + PREFETCHED_TURNS, turns->len - 1));

            __builtin_prefetch(&old[later->rest]);
            __builtin_prefetch(get_path(self, later->inverted)->near_children);
            if (get_label(self, next->label)->kind == WEFT_FLAME_GROUP ||
                get_path(self, turn.inverted)->label == LABEL_OF_REST) {
                weft_flame_builder_add(self, turn.inverted, old[turn.stack].own, 0);
                continue;
            }
            turn = (Turn){turn.stack, next->parent, weft_flame_builder_extend(self, turn.inverted, next->label)};
            get_path(self, turn.inverted)->n_calls += old[turn.stack].n_calls;
            g_array_index(turns, Turn, n_kept++) = turn;
        }
        g_array_set_size(turns, n_kept);
    }
}

/* A path on its way to being a frame. */
typedef struct {
    gint64 total;
    guint32 n_frames; /* its own and its descendants'; 0 if it is left out */
    guint32 frame;
    guint32 first_child; /* the root for none */
    guint32 next_sibling;
} Branch;

static Branch *
grow_branches(const WeftFlameBuilder *self)
{
    Branch *branches = g_new0(Branch, self->paths->len);

    for (guint32 i = self->paths->len; i-- > 0;) {
        Branch *branch = &branches[i], *parent = &branches[get_path(self, i)->parent];

        branch->total = add_weights(branch->total, get_path(self, i)->own);
        branch->n_frames += branch->total > 0 || i == WEFT_FLAME_ROOT;
        if (branch->total == 0 || i == WEFT_FLAME_ROOT)
            continue;
        parent->total = add_weights(parent->total, branch->total);
        parent->n_frames += branch->n_frames;
        branch->next_sibling = parent->first_child;
        parent->first_child = i;
    }
    return branches;
}

typedef struct {
    gint64 total;
    const char *name;
    guint32 path;
} Sibling;

static int
compare_siblings(gconstpointer a, gconstpointer b)
{
    const Sibling *first = a;
    const Sibling *second = b;

    return first->total != second->total ? (first->total < second->total ? 1 : -1) : strcmp(first->name, second->name);
}

static void
place_children(WeftFlameBuilder *self, Branch *branches, guint32 parent, GArray *siblings)
{
    WeftFlameGraph *graph = self->graph;
    const WeftFlameFrame *above = &graph->frames[branches[parent].frame];
    guint32 frame = branches[parent].frame + 1;
    gint64 offset = above->offset;

    g_array_set_size(siblings, 0);
    for (guint32 i = branches[parent].first_child; i != WEFT_FLAME_ROOT; i = branches[i].next_sibling)
        g_array_append_vals(siblings, &(Sibling){branches[i].total, get_label(self, get_path(self, i)->label)->name, i},
                            1);
    g_array_sort(siblings, compare_siblings);
    for (guint i = 0; i < siblings->len; i++) {
        guint32 child = g_array_index(siblings, Sibling, i).path;
        const Path *path = get_path(self, child);
        Branch *branch = &branches[child];

        graph->frames[frame] =
            (WeftFlameFrame){path->label, branches[parent].frame, above->depth + 1, frame + branch->n_frames,
                             offset,      branch->total,          path->own,        path->n_calls};
        branch->frame = frame;
        frame += branch->n_frames;
        offset = add_weights(offset, branch->total);
    }
    graph->n_levels = MAX(graph->n_levels, above->depth + 2);
}

WeftFlameGraph *
weft_flame_builder_finish(WeftFlameBuilder *self)
{
    return weft_flame_builder_finish_placing(self, NULL);
}

WeftFlameGraph *
weft_flame_builder_finish_placing(WeftFlameBuilder *self, guint32 *frames_by_path)
{
    g_autofree Branch *branches = grow_branches(self);
    g_autoptr(GArray) siblings = g_array_new(FALSE, FALSE, sizeof(Sibling));
    WeftFlameGraph *graph = self->graph;

    graph->n_frames = branches->n_frames;
    graph->n_levels = 1;
    graph->frames = g_new(WeftFlameFrame, graph->n_frames);
    graph->frames[WEFT_FLAME_ROOT] =
        (WeftFlameFrame){.end = graph->n_frames, .total = branches->total, .own = get_path(self, WEFT_FLAME_ROOT)->own};
    for (guint32 i = 0; i < self->paths->len; i++) {
        if (branches[i].first_child != WEFT_FLAME_ROOT)
            place_children(self, branches, i, siblings);
        if (frames_by_path != NULL)
            frames_by_path[i] = branches[i].frame;
    }
    self->graph = NULL;
    weft_flame_builder_free(self);
    return graph;
}
