/* field-walk.h: walks the segments of a built-in analysis with their fields at hand, by their place in its layout. */
#pragma once

#include "segment-outputs.h"

#define WEFT_MAX_WALKED_FIELDS 24

typedef struct {
    WeftSegmentIter iter;
    GCancellable *cancellable;
    const WeftSegmentSlice *slice;
    WeftSegmentField fields[WEFT_MAX_WALKED_FIELDS];
} WeftFieldWalk;

/* It ends early on @cancellable, which may be NULL. */
static inline WeftFieldWalk
weft_field_walk_make(const WeftSegmentSet *set, WeftRange range, GCancellable *cancellable)
{
    g_assert(set->n_fields <= WEFT_MAX_WALKED_FIELDS);
    return (WeftFieldWalk){weft_segment_iter_make(set, range), cancellable};
}

static inline gboolean
weft_field_walk_next(WeftFieldWalk *self)
{
    if (!weft_segment_iter_next(&self->iter))
        return FALSE;
    if (G_LIKELY(self->slice == self->iter.place.slice))
        return TRUE;
    self->slice = self->iter.place.slice;
    for (guint i = 0; i < self->iter.set->n_fields; i++)
        self->fields[i] = weft_segment_slice_get_field(self->slice, i);
    return !g_cancellable_is_cancelled(self->cancellable);
}

/* An integer, or a string's number; 0 for null. */
static inline gint64
weft_field_walk_get(const WeftFieldWalk *self, guint field)
{
    return weft_column_get_signed(&self->fields[field].values, self->iter.place.index);
}

static inline gboolean
weft_field_walk_has(const WeftFieldWalk *self, guint field)
{
    return weft_column_get(&self->fields[field].kinds, self->iter.place.index) != WEFT_DATUM_NULL;
}

/* A string's number. */
static inline guint32
weft_field_walk_get_name(const WeftFieldWalk *self)
{
    return (guint32)weft_column_get(&self->slice->names, self->iter.place.index);
}

/* What the rows of a table are told apart by. Members that do not matter are 0. */
typedef struct {
    const WeftSegmentPart *part;
    gint32 pid;
    guint32 names[2]; /* in the part's strings */
} WeftGroupKey;

/* The first member of a row's own structure, which starts as zeros. */
typedef struct {
    WeftGroupKey key;
    WeftSegmentHeap heap;
} WeftRowGroup;

typedef struct {
    GHashTable *by_key;
    GPtrArray *list; /* of WeftRowGroup, in the order that they were met */
    WeftRowGroup *last;
    gsize size;
} WeftRowGroups;

WeftRowGroups *weft_row_groups_new(gsize size);
void weft_row_groups_free(WeftRowGroups *self);

/* Counts the present segment of @walk in the group with @key. */
WeftRowGroup *weft_row_groups_add(WeftRowGroups *self, WeftGroupKey key, const WeftFieldWalk *walk);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRowGroups, weft_row_groups_free)
