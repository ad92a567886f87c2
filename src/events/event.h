/* event.h: one event at a time, for showing it. Analyses read chunks instead. */
#pragma once

#include "store.h"

typedef struct {
    gint64 time_ns; /* on its trace's own clock */
    int cpu;        /* or WEFT_NO_CPU */
    const WeftEventClass *class;
    const WeftChunk *chunk;
    const WeftGroup *group;
    guint row; /* in @group */
} WeftEvent;

/* Walks a store in order. */
typedef struct WeftCursor WeftCursor;

WeftCursor *weft_cursor_new(const WeftStore *store, guint64 first_event);
void weft_cursor_free(WeftCursor *self);
gboolean weft_cursor_next(WeftCursor *self, WeftEvent *event);

/* Makes @event, which must not be an earlier one, the next. */
void weft_cursor_skip_to(WeftCursor *self, guint64 event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCursor, weft_cursor_free)

/* A field of one event. */
typedef struct {
    const WeftField *field;
    const WeftChunk *chunk;
    const WeftGroup *group;
    gsize row;
} WeftValue;

/* The structure that holds the fields of @scope. */
WeftValue weft_event_get_scope(const WeftEvent *self, WeftScope scope);

/* A structure's members, an array's elements, or a variant's choice (one, or none). */
gsize weft_value_get_n_children(const WeftValue *self);
WeftValue weft_value_get_child(const WeftValue *self, gsize index);

guint64 weft_value_get_integer(const WeftValue *self); /* two's complement if signed */
double weft_value_get_float(const WeftValue *self);
const char *weft_value_get_string(const WeftValue *self); /* the trace's bytes; see text.h */
