#include "flame-difference.h"

#include "errors.h"
#include "flame-builder.h"

#include <glib/gi18n.h>

/* A thread is called "name (tid)", or "(tid)". */
static char *
dup_lasting_name(const WeftFlameLabel *label)
{
    const char *tid = label->kind == WEFT_FLAME_GROUP ? strrchr(label->name, '(') : NULL;

    if (tid == NULL || !g_str_equal(tid + 1 + strspn(tid + 1, "0123456789"), ")"))
        return g_strdup(label->name);
    return g_strchomp(g_strndup(label->name, (gsize)(tid - label->name)));
}

static guint32
find_label(WeftFlameBuilder *builder, GHashTable *known, WeftFlameLabel label)
{
    g_autofree char *name = dup_lasting_name(&label);
    char *key = g_strdup_printf("%d%s", label.kind, name);
    guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(known, key));

    label.name = name;
    if (number == 0)
        number = weft_flame_builder_add_label(builder, label);
    g_hash_table_insert(known, key, GUINT_TO_POINTER(number));
    return number;
}

/* Returns the path of each of its frames. */
static guint32 *
add_side(WeftFlameBuilder *builder, GHashTable *known, const WeftFlameGraph *side)
{
    g_autofree guint32 *labels = g_new0(guint32, side->labels->len);
    guint32 *paths = g_new0(guint32, side->n_frames);

    for (guint32 i = 0; i < side->n_frames; i++) {
        const WeftFlameFrame *frame = &side->frames[i];

        if (i != WEFT_FLAME_ROOT && labels[frame->label] == 0)
            labels[frame->label] = find_label(builder, known, *weft_flame_graph_get_label(side, i));
        if (i != WEFT_FLAME_ROOT)
            paths[i] = weft_flame_builder_extend(builder, paths[frame->parent], labels[frame->label]);
        weft_flame_builder_add(builder, paths[i], frame->own, frame->n_calls);
    }
    return paths;
}

static void
fill_halves(WeftFlameGraph *self, WeftSide side, const guint32 *paths, const guint32 *frames_by_path)
{
    const WeftFlameFrame *frames = self->sides[side]->frames;

    for (guint32 i = 0; i < self->sides[side]->n_frames; i++) {
        WeftFlameHalf *half = &self->halves[frames_by_path[paths[i]]][side];

        if (half->total == 0 || frames[i].total > frames[half->frame].total)
            half->frame = i;
        half->total += MIN(frames[i].total, G_MAXINT64 - half->total);
        half->own += MIN(frames[i].own, G_MAXINT64 - half->own);
        half->n_calls += frames[i].n_calls;
    }
}

static char *
dup_caveat(const char *before, const char *after)
{
    g_autofree char *first = before != NULL ? g_strdup_printf(_("Before: %s"), before) : NULL;
    g_autofree char *second = after != NULL ? g_strdup_printf(_("After: %s"), after) : NULL;

    if (first != NULL && second != NULL)
        return g_strconcat(first, "  ·  ", second, NULL);
    return g_strdup(first != NULL ? first : second);
}

WeftFlameGraph *
weft_flame_difference_new(WeftFlameGraph *before, WeftFlameGraph *after, GError **error)
{
    if (before->unit != after->unit) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                            _("one flame graph is of time and the other of a count, so they cannot be compared"));
        return NULL;
    }

    WeftFlameBuilder *builder = weft_flame_builder_new(before->unit, G_MAXUINT32);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint32 *before_paths = add_side(builder, labels, before);
    g_autofree guint32 *after_paths = add_side(builder, labels, after);
    g_autofree guint32 *frames_by_path = g_new(guint32, (gsize)before->n_frames + after->n_frames);
    WeftFlameGraph *self = weft_flame_builder_finish_placing(builder, frames_by_path);

    self->is_bottom_up = before->is_bottom_up;
    self->caveat = dup_caveat(before->caveat, after->caveat);
    self->sides[WEFT_BEFORE] = weft_flame_graph_ref(before);
    self->sides[WEFT_AFTER] = weft_flame_graph_ref(after);
    self->halves = g_malloc0_n(self->n_frames, sizeof *self->halves);
    fill_halves(self, WEFT_BEFORE, before_paths, frames_by_path);
    fill_halves(self, WEFT_AFTER, after_paths, frames_by_path);
    return self;
}

char *
weft_flame_difference_describe(const WeftFlameGraph *self, guint32 frame)
{
    gint64 before = self->halves[frame][WEFT_BEFORE].total, difference = weft_flame_difference_get(self, frame);
    g_autofree char *amount = weft_table_format_difference(
        self->unit == WEFT_FLAME_DURATION ? WEFT_COLUMN_DURATION : WEFT_COLUMN_COUNT, weft_table_integer(difference));
    g_autofree char *change =
        before == 0 ? g_strdup(_("new"))
        : before == -difference
            ? g_strdup(_("gone"))
            : weft_table_format_difference(WEFT_COLUMN_SHARE, weft_table_real((double)difference / (double)before));

    return difference == 0 ? g_strdup(_("no change")) : g_strdup_printf("%s (%s)", amount, change);
}
