/* filter-source.h: how a source of rows shows itself to filters: fields that say what it has, batches that hold it. */
#pragma once

#include "column.h"
#include "string-pool.h"

#define WEFT_FILTER_MAX_FIELD_DEPTH 80

/* How a field's column is read. */
typedef enum {
    WEFT_FILTER_UNSIGNED,
    WEFT_FILTER_SIGNED,
    WEFT_FILTER_TIME, /* signed, on the clock of the filter's range */
    WEFT_FILTER_BOOLEAN,
    WEFT_FILTER_DOUBLE,  /* its bits */
    WEFT_FILTER_FLOAT,   /* the bits of a double that was recorded in single precision */
    WEFT_FILTER_TEXT,    /* a number in the column's strings */
    WEFT_FILTER_STRUCT,  /* no column; its children share its row */
    WEFT_FILTER_ARRAY,   /* where each row's elements end among the rows of its one child */
    WEFT_FILTER_VARIANT, /* two columns: which child is chosen, then the row in that child */
} WeftFilterKind;

/* Inclusive. It counts up from @low and wraps around, so it serves signed and unsigned values alike. */
typedef struct {
    guint64 low;
    guint64 high;
} WeftFilterBounds;

typedef struct {
    const char *text;
    WeftFilterBounds bounds;
} WeftFilterLabel;

/* A field has a value only in the rows where this column is within these bounds. */
typedef struct {
    guint column;
    WeftFilterBounds bounds;
} WeftFilterGuard;

typedef struct WeftFilterField WeftFilterField;

/* Several fields may share a name; a test holds if it does for any. */
struct WeftFilterField {
    const char *name;
    WeftFilterKind kind;
    guint column;                 /* the source's own number for it */
    const char *constant;         /* for text that is the same in every row, and so has no column */
    const WeftFilterGuard *guard; /* or NULL */
    const WeftFilterField *children;
    guint n_children;
    const WeftFilterLabel *labels;
    guint n_labels;
    const char *const *examples; /* for completion; NULL-terminated, or NULL */
    guint is_bit_map : 1;        /* a label applies if any bit of its low bound is set */
    guint is_hexadecimal : 1;
    guint is_duration : 1;   /* then, as for a time, the _ns of its name may be left out; not so in pid_ns */
    guint is_unsearched : 1; /* lone words pass it over */
    guint is_unlisted : 1;   /* completion does */
    guint is_computed : 1;   /* its column takes work, so other tests go first */
};

/* All are structures. A source whose rows are all alike needs only @common. */
typedef struct {
    const WeftFilterField *common; /* what every row has */
    const WeftFilterField *shapes; /* what else a row has, by the part that it is in */
    guint n_shapes;
} WeftFilterSchema;

typedef struct {
    WeftColumn values;
    const WeftStrings *strings; /* for text; a scanner remembers them by the address of their contents */
} WeftFilterColumn;

/* Those rows of a batch that have one shape, in their order. */
typedef struct {
    guint shape;
    guint n_rows;
} WeftFilterPart;

#define WEFT_FILTER_COMMON G_MAXUINT

typedef struct WeftFilterBatch WeftFilterBatch;

/* Some thousands of rows. A source embeds it at the start of its own structure. */
struct WeftFilterBatch {
    gsize n_rows;
    const WeftFilterPart *parts;
    guint n_parts;
    WeftColumn part_of_row;

    /* @part is an index in @parts, or WEFT_FILTER_COMMON. Only columns that a scan comes to need are asked for, so they
     * may be computed here. They must last until it ends. */
    WeftFilterColumn (*get_column)(WeftFilterBatch *self, guint part, guint column);
};

/* A source with few rows may instead show each as an array of these. What it lacks is left out, and several may share a
 * name. */
typedef struct {
    const char *name;
    WeftFilterKind kind; /* a number or text */
    union {
        gint64 integer; /* two's complement if unsigned */
        double real;
        const char *text;
    };
} WeftFilterValue;
