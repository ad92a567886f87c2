/* dat-plan.h: where each field of one type of record lies, and what it is to become. */
#pragma once

#include "tracepoint.h"

#include <event-parse.h>

typedef enum {
    WEFT_DAT_STEP_INTEGER,
    WEFT_DAT_STEP_TEXT,
    WEFT_DAT_STEP_ARRAY,
    WEFT_DAT_STEP_FUNCTION,      /* an address, as the name of the function that holds it */
    WEFT_DAT_STEP_PLACE,         /* the same with its offset */
    WEFT_DAT_STEP_CONSTANT_TEXT, /* the address of a string */
} WeftDatStepKind;

typedef enum {
    WEFT_EXTENT_FIXED,
    WEFT_EXTENT_REST,     /* of the record */
    WEFT_EXTENT_LOCATED,  /* a word gives its offset and size */
    WEFT_EXTENT_RELATIVE, /* likewise, from the end of that word */
} WeftExtent;

typedef struct {
    WeftDatStepKind kind;
    WeftExtent extent;
    guint offset;
    guint size;
    guint element_size;
} WeftDatStep;

typedef struct {
    WeftTracepoint event;
    WeftDatStep *steps; /* one a field */
    gsize min_size;     /* of a record */
} WeftDatPlan;

/* It borrows names from @format. */
WeftDatPlan weft_dat_plan_make(const struct tep_event *format, const char *print_format, guint long_size,
                               WeftArena *arena);
