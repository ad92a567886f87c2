/* plain-filter.h: filters as trees that are tried on one event at a time. It shares no code with src/filter, for which
 * it is the referee in tests and the yardstick in benchmarks. */
#pragma once

#include "event-list.h"

#define PLAIN_MAX_STEPS 8

typedef enum {
    PLAIN_AND,
    PLAIN_OR,
    PLAIN_NOT,
    PLAIN_PRESENT,
    PLAIN_EQUAL, /* text may end in a star */
    PLAIN_NOT_EQUAL,
    PLAIN_LESS,
    PLAIN_AT_MOST,
    PLAIN_GREATER,
    PLAIN_AT_LEAST,
    PLAIN_IN,     /* @number to @high, or @other */
    PLAIN_MASKED, /* the bits in @mask equal @number */
    PLAIN_CONTAINS,
    PLAIN_STARTS, /* written as a regular expression */
    PLAIN_SEARCH,
} PlainKind;

typedef enum {
    PLAIN_OF_FIELD,
    PLAIN_OF_NAME,
    PLAIN_OF_CPU,
    PLAIN_OF_TIME,
} PlainSubject;

/* A member or an option; else an element, or any if @index is negative. */
typedef struct {
    const char *name;
    int index;
} PlainStep;

typedef struct Plain Plain;

struct Plain {
    long double number, high, other;
    guint64 mask;
    Plain *left, *right;
    PlainKind kind;
    PlainSubject subject;
    WeftScope scope;
    PlainStep steps[PLAIN_MAX_STEPS];
    guint n_steps;
    char text[32]; /* only letters, digits and underscores; empty for a number */
};

/* Takes the children of @fields. */
Plain *plain_new(Plain fields);
void plain_free(Plain *self);

/* In the filter language, with no more parentheses than it needs. */
char *plain_dup_text(const Plain *self);

gboolean plain_accepts(const Plain *self, const WeftListedEvent *event);

/* Of a field that is neither text nor has children. */
long double plain_read_number(const WeftValue *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plain, plain_free)
