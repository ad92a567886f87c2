#include "flame-graph.h"

#include "units.h"

static void
graph_clear(gpointer data)
{
    WeftFlameGraph *self = data;

    if (self->source != NULL)
        self->source->free(self->source);
    g_clear_pointer(&self->sides[WEFT_BEFORE], weft_flame_graph_unref);
    g_clear_pointer(&self->sides[WEFT_AFTER], weft_flame_graph_unref);
    g_free(self->halves);
    g_free(self->caveat);
    g_free(self->frames);
    g_array_unref(self->labels);
    g_string_chunk_free(self->texts);
}

WeftFlameGraph *
weft_flame_graph_ref(WeftFlameGraph *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_flame_graph_unref(WeftFlameGraph *self)
{
    g_atomic_rc_box_release_full(self, graph_clear);
}

GArray *
weft_flame_graph_dup_path(const WeftFlameGraph *self, guint32 frame)
{
    GArray *path = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(guint32)), self->frames[frame].depth);

    for (; frame != WEFT_FLAME_ROOT; frame = self->frames[frame].parent)
        g_array_index(path, guint32, self->frames[frame].depth - 1) = frame;
    return path;
}

static gboolean
are_alike(const WeftFlameLabel *a, const WeftFlameLabel *b)
{
    return a->kind == b->kind && g_str_equal(a->name, b->name) && g_strcmp0(a->place, b->place) == 0;
}

guint32
weft_flame_graph_find_like(const WeftFlameGraph *self, const WeftFlameGraph *other, guint32 frame)
{
    g_autoptr(GArray) path = weft_flame_graph_dup_path(other, frame);
    guint32 found = WEFT_FLAME_ROOT;

    for (guint i = 0; i < path->len; i++) {
        const WeftFlameLabel *wanted = weft_flame_graph_get_label(other, g_array_index(path, guint32, i));
        guint32 child = found + 1;

        while (child < self->frames[found].end && !are_alike(weft_flame_graph_get_label(self, child), wanted))
            child = self->frames[child].end;
        if (child == self->frames[found].end)
            break;
        found = child;
    }
    return found;
}

char *
weft_flame_graph_format_weight(const WeftFlameGraph *self, gint64 weight)
{
    return self->unit == WEFT_FLAME_DURATION ? weft_format_duration(weight) : weft_format_count((guint64)weight);
}

double
weft_flame_graph_get_share(const WeftFlameGraph *self, gint64 weight)
{
    return (double)weight / (double)MAX(self->frames[WEFT_FLAME_ROOT].total, 1);
}
