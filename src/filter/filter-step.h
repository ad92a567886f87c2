/* filter-step.h: what a plan is made of. Each step gives a bit a row. Private to this layer. */
#pragma once

#include "filter-plan.h"
#include "filter-tree.h"

typedef enum {
    WEFT_STEP_FALSE,
    WEFT_STEP_TRUE,
    WEFT_STEP_NOT,
    WEFT_STEP_AND,
    WEFT_STEP_OR,
    WEFT_STEP_BOUNDS,  /* the column is within any of some bounds */
    WEFT_STEP_MASKED,  /* likewise, after the test's mask */
    WEFT_STEP_TEXT,    /* the test, once for each string */
    WEFT_STEP_NUMBER,  /* the test, value by value */
    WEFT_STEP_ELEMENT, /* the child holds for an element of the array */
    WEFT_STEP_OPTION,  /* the variant has chosen an option, and the child holds for it */
    WEFT_STEP_PARTS,   /* a child for each shape */
} WeftFilterStepKind;

typedef struct WeftFilterStep WeftFilterStep;

struct WeftFilterStep {
    WeftFilterStepKind kind;
    guint cost; /* a rank: cheaper steps go first, and may spare the others */
    guint column;
    guint64 index; /* of the element or option */
    const WeftTest *test;
    const WeftFilterField *field;
    const WeftFilterBounds *bounds;
    guint n_bounds;
    const WeftFilterStep *const *children;
    guint n_children;
};

struct WeftFilterPlan {
    WeftFilter *filter;
    WeftArena *arena;
    WeftRegexRunner *runner; /* that tried the constants and labels */
    const WeftFilterStep *root;
};

/* Appends to @bounds the cells of @field that pass @test; for "!=", those that fail. */
void weft_test_list_bounds(const WeftTest *test, const WeftFilterField *field, WeftRegexRunner *runner, GArray *bounds);
