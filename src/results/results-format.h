/* results-format.h: the blocks of a results file. Slices come as they fill, and the rest at the end. */
#pragma once

#include "attribute.h"

enum {
    WEFT_RESULTS_BLOCK_HISTORY_SLICE, /* a guint64 count, that many WeftRun, then their data */
    WEFT_RESULTS_BLOCK_LINKS_SLICE,   /* WeftLink in time order, then their guint16 indices by each end */
    WEFT_RESULTS_BLOCK_ATTRIBUTES,    /* WeftAttributeEntry */
    WEFT_RESULTS_BLOCK_STRINGS,
    WEFT_RESULTS_BLOCK_RECORDS, /* and up, by the records' id */
};

#define WEFT_NO_TYPE G_MAXUINT32

typedef struct {
    WeftAttribute parent;
    guint32 name;
    guint32 type; /* in the schema, or WEFT_NO_TYPE */
} WeftAttributeEntry;
