#include "flame-text.h"

#include "text.h"

#include <glib/gi18n.h>

/* A table that spelled out every path would grow with the square of the depth. */
#define MAX_SPELLED_DEPTH 64

/* The path of each frame in turn, as text. */
typedef struct {
    const WeftFlameGraph *graph;
    GString *text;
    gsize *ends;  /* by depth */
    char **names; /* by label, once they are needed */
} Speller;

struct WeftFoldedStacks {
    Speller speller;
    const WeftFlameMatches *matches;
    guint32 frame;
    guint32 matched_end;
};

static Speller
speller_make(const WeftFlameGraph *graph)
{
    return (Speller){graph, g_string_new(NULL), g_new0(gsize, graph->n_levels), g_new0(char *, graph->labels->len)};
}

static void
speller_clear(Speller *self)
{
    for (guint i = 0; i < self->graph->labels->len; i++)
        g_free(self->names[i]);
    g_free((gpointer)self->names);
    g_free(self->ends);
    g_string_free(self->text, TRUE);
}

/* A semicolon would split the name, and a number after a last space be read as the first weight of two. */
static char *
dup_folded_name(const char *name)
{
    char *text = g_strdelimit(weft_text_dup_printable(*name != '\0' ? name : "[unknown]"), ";", ':');
    char *space = strrchr(text, ' ');

    if (space != NULL && space[1 + strspn(space + 1, "0123456789.")] == '\0')
        *space = '_';
    return text;
}

/* @index follows the frame that was spelled last. */
static void
spell(Speller *self, guint32 index)
{
    const WeftFlameFrame *frame = &self->graph->frames[index];

    if (self->names[frame->label] == NULL)
        self->names[frame->label] = dup_folded_name(weft_flame_graph_get_label(self->graph, index)->name);
    g_string_truncate(self->text, self->ends[frame->depth - 1]);
    if (frame->depth > 1)
        g_string_append_c(self->text, ';');
    self->ends[frame->depth] = g_string_append(self->text, self->names[frame->label])->len;
}

#define COLUMNS(suffix, kind)                                                                                          \
    {                                                                                                                  \
        {"function", N_("Function"), WEFT_COLUMN_TEXT}, {"depth", N_("Depth"), WEFT_COLUMN_ID},                        \
            {"calls", N_("Calls"), WEFT_COLUMN_COUNT}, {"total" suffix, N_("Total"), kind},                            \
            {"self" suffix, N_("Self"), kind}, {"share", N_("Share"), WEFT_COLUMN_SHARE},                              \
            {"id", N_("Id"), WEFT_COLUMN_ID}, {"parent", N_("Parent"), WEFT_COLUMN_ID},                                \
            {"stack", N_("Stack"), WEFT_COLUMN_TEXT},                                                                  \
    }

WeftTable *
weft_flame_graph_tabulate(const WeftFlameGraph *self, const WeftFlameMatches *matches)
{
    static const WeftTableColumn durations[] = COLUMNS("_ns", WEFT_COLUMN_DURATION);
    static const WeftTableColumn counts[] = COLUMNS("", WEFT_COLUMN_COUNT);
    WeftTable *table = weft_table_new(self->unit == WEFT_FLAME_DURATION ? durations : counts, G_N_ELEMENTS(counts));
    Speller speller = speller_make(self);

    for (guint32 i = 1; i < self->n_frames; i++) {
        const WeftFlameFrame *frame = &self->frames[i];
        g_autofree char *shortened = NULL;

        spell(&speller, i);
        if (matches != NULL && !weft_flame_matches_has(matches, i))
            continue;
        if (frame->depth > MAX_SPELLED_DEPTH)
            shortened = g_strconcat("…", speller.text->str + speller.ends[frame->depth - MAX_SPELLED_DEPTH], NULL);

        const WeftTableCell cells[G_N_ELEMENTS(counts)] = {
            weft_table_text(weft_flame_graph_get_label(self, i)->name),
            weft_table_integer(frame->depth),
            frame->n_calls > 0 ? weft_table_integer(frame->n_calls) : weft_table_null(),
            weft_table_integer(frame->total),
            weft_table_integer(frame->own),
            weft_table_real(weft_flame_graph_get_share(self, frame->total)),
            weft_table_integer(i),
            frame->parent != WEFT_FLAME_ROOT ? weft_table_integer(frame->parent) : weft_table_null(),
            weft_table_text(shortened != NULL ? shortened : speller.text->str),
        };

        weft_table_append(table, cells);
    }
    speller_clear(&speller);
    return table;
}

WeftFoldedStacks *
weft_folded_stacks_new(const WeftFlameGraph *graph, const WeftFlameMatches *matches)
{
    WeftFoldedStacks *self = g_new(WeftFoldedStacks, 1);

    *self = (WeftFoldedStacks){speller_make(graph), matches, WEFT_FLAME_ROOT, matches != NULL ? 0 : graph->n_frames};
    return self;
}

void
weft_folded_stacks_free(WeftFoldedStacks *self)
{
    speller_clear(&self->speller);
    g_free(self);
}

gboolean
weft_folded_stacks_next(WeftFoldedStacks *self, GString *out)
{
    const WeftFlameGraph *graph = self->speller.graph;

    while (self->frame + 1 < graph->n_frames) {
        const WeftFlameFrame *frame = &graph->frames[++self->frame];

        spell(&self->speller, self->frame);
        if (self->matches != NULL && weft_flame_matches_has(self->matches, self->frame))
            self->matched_end = MAX(self->matched_end, frame->end);
        if (frame->own > 0 && self->frame < self->matched_end) {
            g_string_append_len(out, self->speller.text->str, (gssize)self->speller.text->len);
            if (graph->halves != NULL)
                g_string_append_printf(out, " %" G_GINT64_FORMAT, graph->halves[self->frame][WEFT_BEFORE].own);
            g_string_append_printf(out, " %" G_GINT64_FORMAT "\n",
                                   graph->halves != NULL ? graph->halves[self->frame][WEFT_AFTER].own : frame->own);
            return TRUE;
        }
    }
    return FALSE;
}
