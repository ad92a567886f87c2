/* flame-search.h: the frames of a flame graph whose names match. Immutable. */
#pragma once

#include "flame-graph.h"

typedef struct {
    gint64 weight;      /* under a match, counted once however many there are on a stack */
    guint32 n_before[]; /* for each frame and one more, how many earlier ones match */
} WeftFlameMatches;

/* @text is a part of a name in either case, or a regular expression between slashes. Only such an expression can be
 * wrong, with WEFT_ERROR_BAD_USAGE. */
GRegex *weft_flame_search_compile(const char *text, GError **error);

/* NULL if @text is NULL, empty or wrong. */
WeftFlameMatches *weft_flame_matches_new(const WeftFlameGraph *graph, const char *text);

/* Whether a frame from @first to before @end matches. */
static inline gboolean
weft_flame_matches_has_any(const WeftFlameMatches *self, guint32 first, guint32 end)
{
    return self->n_before[end] > self->n_before[first];
}

static inline gboolean
weft_flame_matches_has(const WeftFlameMatches *self, guint32 frame)
{
    return weft_flame_matches_has_any(self, frame, frame + 1);
}

/* "12.400 ms (3.1%) matched" */
char *weft_flame_matches_describe(const WeftFlameMatches *self, const WeftFlameGraph *graph);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFlameMatches, g_free)
