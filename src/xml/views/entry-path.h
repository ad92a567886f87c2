/* entry-path.h: finds the nodes that the path of a view's entry stands for. */
#pragma once

#include "state-tree.h"

typedef struct {
    WeftNodeId node;
    GStrv groups; /* what each `*` and `( )` has matched, from the outermost entry on */
} WeftPathMatch;

/* Keeps compiled expressions from one path to the next. */
typedef struct WeftPathMatcher WeftPathMatcher;

WeftPathMatcher *weft_path_matcher_new(void);
void weft_path_matcher_free(WeftPathMatcher *self);

/* Whether it has tried so many names that expressions no longer match any. */
gboolean weft_path_matcher_is_spent(const WeftPathMatcher *self);

/* Of WeftPathMatch: what @path matches below @from, whose groups stand in for $1 and so on. With @unescapes, one level
 * of backslashes is taken off first, as Trace Compass does except below another analysis. NULL if @path is malformed.
 */
GArray *weft_path_matcher_match(WeftPathMatcher *self, WeftStateTree *tree, const WeftPathMatch *from, const char *path,
                                gboolean unescapes);

/* What the entries around a path tell of it, before there is any tree. */
typedef struct {
    guint n_groups;
    gboolean is_in_other_analysis;
} WeftPathScope;

/* Fails if @path is malformed. Adds its groups to @scope. */
gboolean weft_path_check(const char *path, WeftPathScope *scope, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPathMatcher, weft_path_matcher_free)
