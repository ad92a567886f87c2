/* slice-events.h: reads the events of slice-vocabulary.h. */
#pragma once

#include "event.h"
#include "slice-vocabulary.h"

typedef enum {
    WEFT_SLICE_EVENT_OTHER,
    WEFT_SLICE_EVENT_BEGIN,
    WEFT_SLICE_EVENT_END,
    WEFT_SLICE_EVENT_COMPLETE,
    WEFT_SLICE_EVENT_INSTANT,
    WEFT_SLICE_EVENT_ASYNC_BEGIN,
    WEFT_SLICE_EVENT_ASYNC_END,
    WEFT_SLICE_EVENT_ASYNC_INSTANT,
    WEFT_SLICE_EVENT_FLOW_BEGIN,
    WEFT_SLICE_EVENT_FLOW_STEP,
    WEFT_SLICE_EVENT_FLOW_END,
    WEFT_SLICE_EVENT_THREAD_NAME,
    WEFT_SLICE_EVENT_PROCESS_NAME,
    WEFT_SLICE_EVENT_COUNTER,
} WeftSliceEventKind;

typedef enum {
    WEFT_SLICE_FIELD_TID,
    WEFT_SLICE_FIELD_PID,
    WEFT_SLICE_FIELD_PROCNAME,
    WEFT_SLICE_FIELD_PROCESS,
    WEFT_SLICE_FIELD_NAME,
    WEFT_SLICE_FIELD_CATEGORY,
    WEFT_SLICE_FIELD_LIBRARY,
    WEFT_SLICE_FIELD_ARGS,
    WEFT_SLICE_FIELD_DURATION,
    WEFT_SLICE_FIELD_CYCLES,
    WEFT_SLICE_FIELD_ID,
    WEFT_SLICE_FIELD_TRACK,
    WEFT_SLICE_FIELD_FLOWS,
    WEFT_SLICE_FIELD_ENDED_FLOWS,
    WEFT_SLICE_FIELD_VALUE,
    WEFT_SLICE_FIELD_VALUES,
    WEFT_SLICE_FIELD_CHAIN,
    WEFT_SLICE_FIELD_ADDRESSES, /* a chain as perf's CTF has it, innermost first */
    WEFT_SLICE_FIELD_LIBRARIES,
    WEFT_SLICE_FIELD_WEIGHT,
    WEFT_SLICE_FIELD_WEIGHT_NS,
    WEFT_N_SLICE_FIELDS,
} WeftSliceField;

/* The events of one class in a chunk, and the one of them that is being read. */
typedef struct {
    WeftSliceEventKind kind;
    guint row;
    guint next_row;
    guint index; /* in the chunk */
    gint64 time_ns;
    const WeftEventClass *class;
    const WeftChunk *chunk;
    const WeftGroup *group;
    const WeftField *fields[WEFT_N_SLICE_FIELDS]; /* NULL where absent */
    WeftColumn columns[WEFT_N_SLICE_FIELDS];      /* 0 throughout there */
} WeftSliceEvent;

WeftSliceEventKind weft_slice_kind_of(const WeftEventClass *class);
gboolean weft_event_class_is_sample(const WeftEventClass *class);

/* One for each group of @chunk. */
WeftSliceEvent *weft_slice_events_new(const WeftStore *store, const WeftChunk *chunk);

/* Every @index is to be taken in turn. */
static inline WeftSliceEvent *
weft_slice_events_take(WeftSliceEvent *events, guint index, gint64 shift_ns)
{
    WeftSliceEvent *self = &events[weft_column_get(&events->chunk->groups, index)];

    self->row = self->next_row++;
    self->index = index;
    self->time_ns = weft_column_get_signed(&self->chunk->times, index) + shift_ns;
    return self;
}

/* Undoes the taking of @index, which was the last to be taken. */
static inline void
weft_slice_events_put_back(WeftSliceEvent *events, guint index)
{
    events[weft_column_get(&events->chunk->groups, index)].next_row--;
}

void weft_slice_event_init(WeftSliceEvent *self, const WeftEvent *event);

static inline gboolean
weft_slice_event_has(const WeftSliceEvent *self, WeftSliceField field)
{
    return self->fields[field] != NULL;
}

static inline gint64
weft_slice_event_get(const WeftSliceEvent *self, WeftSliceField field)
{
    return weft_column_get_signed(&self->columns[field], self->row);
}

/* "" if it is absent. */
static inline const char *
weft_slice_event_get_text(const WeftSliceEvent *self, WeftSliceField field)
{
    return weft_strings_get(&self->chunk->strings, (guint64)weft_slice_event_get(self, field));
}

static inline WeftValue
weft_slice_event_get_value(const WeftSliceEvent *self, WeftSliceField field)
{
    return (WeftValue){self->fields[field], self->chunk, self->group, self->row};
}

/* Its tid or pid: -1 if it has none, and below that for one that is no id of a kernel's. */
static inline gint32
weft_slice_event_get_id(const WeftSliceEvent *self, WeftSliceField field)
{
    gint64 id = weft_slice_event_has(self, field) ? weft_slice_event_get(self, field) : -1;

    return id == (gint32)id ? (gint32)id : G_MININT32 + (gint32)((guint64)id * 0x9e3779b97f4a7c15u >> 34);
}
