/* segment-groups.h: numbers a set's segments by what they have in one column, as the values are met. */
#pragma once

#include "segment-set.h"

typedef struct WeftSegmentGroups WeftSegmentGroups;

typedef struct {
    const char *part; /* only where equal numbers of two parts are different things, as tids are; else NULL */
    const char *text; /* NULL for the segments that have no value */
    WeftDatum value;
} WeftSegmentGroup;

/* The columns that @set can be grouped by: "name", @part_column if it has several parts, and its fields. */
GStrv weft_segment_groups_dup_choices(const WeftSegmentSet *set, const char *part_column);

/* @column is "name" or a field. With any other, each part is a group. It borrows @set. */
WeftSegmentGroups *weft_segment_groups_new(const WeftSegmentSet *set, const char *column);
void weft_segment_groups_free(WeftSegmentGroups *self);

/* Counts from 0. */
guint32 weft_segment_groups_find(WeftSegmentGroups *self, WeftSegmentPlace place);
WeftSegmentGroup weft_segment_groups_get(const WeftSegmentGroups *self, guint32 number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSegmentGroups, weft_segment_groups_free)
