/* filter-tree.h: what a parsed filter is made of. Only for this layer and for translating a filter. */
#pragma once

#include "arena.h"
#include "filter-literal.h"
#include "filter-regex.h"
#include "filter-source.h"
#include "filter.h"

/* The name that stands for every field. */
#define WEFT_FILTER_ANY_NAME "*"

typedef enum {
    WEFT_TEST_PRESENT,
    WEFT_TEST_EQUAL, /* to any of its literals */
    WEFT_TEST_NOT_EQUAL,
    WEFT_TEST_LESS,
    WEFT_TEST_AT_MOST,
    WEFT_TEST_GREATER,
    WEFT_TEST_AT_LEAST,
    WEFT_TEST_CONTAINS,
    WEFT_TEST_MATCHES,
    WEFT_TEST_SEARCH, /* a lone word: like "matches", but blind to the digits of numbers */
} WeftTestKind;

/* Holds if some value under its name satisfies it. */
typedef struct {
    guint index; /* in its filter */
    WeftTestKind kind;
    const char *name;
    WeftFilterSpan name_span;
    gboolean has_mask;
    guint64 mask;
    const WeftLiteral *literals;
    guint n_literals;
    WeftRegex *regex; /* NULL if the literal is to be found as it is */
} WeftTest;

/* Whether it is a lone word that is the name of a column of flags, and so asks whether that is set. */
static inline gboolean
weft_test_names_flag(const WeftTest *self, const char *name, WeftFilterKind kind)
{
    return kind == WEFT_FILTER_BOOLEAN && self->kind == WEFT_TEST_SEARCH && !self->literals->is_quoted &&
           g_str_equal(self->literals->text, name);
}

typedef enum {
    WEFT_NODE_TEST,
    WEFT_NODE_NOT,
    WEFT_NODE_AND,
    WEFT_NODE_OR,
} WeftNodeKind;

typedef struct WeftFilterNode WeftFilterNode;

struct WeftFilterNode {
    WeftNodeKind kind;
    const WeftTest *test;
    WeftFilterNode *children;
    WeftFilterNode *next; /* among its parent's */
};

struct WeftFilter {
    WeftArena *arena;
    const char *text;
    const WeftFilterNode *root;
    GPtrArray *tests; /* of WeftTest */
};

/* Sets @place, unless it is NULL, to @span. Returns FALSE. */
gboolean weft_filter_fail(WeftFilterSpan span, WeftFilterSpan *place, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
