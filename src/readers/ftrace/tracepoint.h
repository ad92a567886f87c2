/* tracepoint.h: one kernel event as a list of typed fields, whichever file it came from. It borrows all it points to.
 */
#pragma once

#include "loose-event.h"

typedef struct {
    WeftSlice name;
    WeftFieldKind kind; /* an integer, a float, a string, or an array of integers */
    guint base;
    const WeftLabel *labels;
    guint n_labels;
    gboolean is_bit_map;
    gboolean has_signed_elements;

    guint64 value; /* or the length of the string or array */
    union {
        const char *text;
        const guint64 *numbers;
    };
} WeftTracepointField;

typedef struct {
    WeftSlice name; /* the kernel's, without its subsystem */
    WeftTracepointField *fields;
    guint n_fields;
} WeftTracepoint;

static inline WeftTracepointField
weft_tracepoint_field_of_text(WeftSlice name, WeftSlice text)
{
    return (WeftTracepointField){name, WEFT_FIELD_STRING, .value = text.length, .text = text.start};
}

/* Empty unless it is a string. */
static inline WeftSlice
weft_tracepoint_field_get_text(const WeftTracepointField *self)
{
    return self != NULL && self->kind == WEFT_FIELD_STRING ? (WeftSlice){self->text, self->value} : (WeftSlice){"", 0};
}

/* NULL if there is none. */
const WeftTracepointField *weft_tracepoint_find(const WeftTracepoint *self, const char *name);

/* Whether it is a context switch with only some of its fields, as from a line that was cut. */
gboolean weft_tracepoint_is_partial_switch(const WeftTracepoint *self);

/* Adds the fields to the current scope of @event. */
void weft_tracepoint_add_to(const WeftTracepoint *self, WeftLooseEvent *event);
