/* results-format.h: the blocks of a results file. Slices come as they fill, and the rest at the end. */
#pragma once

#include "attribute.h"

enum {
    WEFT_RESULTS_BLOCK_HISTORY_SLICE,  /* a guint64 count, that many WeftRun, then their data */
    WEFT_RESULTS_BLOCK_LINKS_SLICE,    /* WeftLink in time order, then their guint16 indices by each end */
    WEFT_RESULTS_BLOCK_SEGMENTS_SLICE, /* a WeftSegmentsHeader, then its columns' data */
    WEFT_RESULTS_BLOCK_SEGMENT_FIELDS, /* a guint32 for each field's name */
    WEFT_RESULTS_BLOCK_BOXES,          /* for these three, see datum-codec.h */
    WEFT_RESULTS_BLOCK_PALETTES,
    WEFT_RESULTS_BLOCK_PALETTE_WORDS,
    WEFT_RESULTS_BLOCK_ATTRIBUTES, /* WeftAttributeEntry */
    WEFT_RESULTS_BLOCK_STRINGS,
    WEFT_RESULTS_BLOCK_RECORDS,         /* and up, by the records' id */
    WEFT_RESULTS_BLOCK_LISTS = 1 << 16, /* and up, by the list's number; see record-list.h */
};

#define WEFT_NO_TYPE G_MAXUINT32
#define WEFT_DATUM_TYPE (G_MAXUINT32 - 1)

typedef struct {
    WeftAttribute parent;
    guint32 name;
    guint32 type; /* in the schema, or one of the two above */
} WeftAttributeEntry;

/* NULL for WEFT_NO_TYPE. */
static inline const WeftAttributeType *
weft_schema_get_type(const WeftSchema *self, guint32 type)
{
    return type == WEFT_DATUM_TYPE ? &weft_datum_type : type < self->n_types ? &self->types[type] : NULL;
}

#define WEFT_SEGMENTS_PER_SLICE (1u << 15) /* in all but the last */

enum {
    WEFT_SEGMENT_COLUMN_START,
    WEFT_SEGMENT_COLUMN_DURATION,
    WEFT_SEGMENT_COLUMN_NAME,
    WEFT_SEGMENT_COLUMN_FIELDS, /* and up: the kinds, then the values, of each field */
};

typedef struct {
    gint64 min;
    gint64 max;
    guint64 offset; /* from the header */
} WeftPackedColumn;

typedef struct {
    WeftRange range;
    guint32 n_rows;
    guint32 n_columns;
    WeftPackedColumn columns[];
} WeftSegmentsHeader;
