/* stack-events.h: what user-space events say of calls and of mapped binaries. */
#pragma once

#include "class-search.h"
#include "event.h"
#include "frame-stack.h"
#include "kernel/kernel-schema.h"

typedef enum {
    WEFT_STACK_EVENT_OTHER,
    WEFT_STACK_EVENT_ENTRY,
    WEFT_STACK_EVENT_EXIT,
    WEFT_STACK_EVENT_DUMP,
    WEFT_STACK_EVENT_DUMPED,
    WEFT_STACK_EVENT_LOAD,
    WEFT_STACK_EVENT_DLOPEN,
    WEFT_STACK_EVENT_UNLOAD,
    WEFT_STACK_EVENT_BUILD_ID,
    WEFT_STACK_EVENT_DEBUG_LINK,
} WeftStackEventKind;

typedef enum {
    WEFT_STACK_FIELD_VTID,
    WEFT_STACK_FIELD_VPID,
    WEFT_STACK_FIELD_PID_NS,
    WEFT_STACK_FIELD_PROCNAME,
    WEFT_STACK_FIELD_IP,
    WEFT_STACK_FIELD_ADDRESS,
    WEFT_STACK_FIELD_CALL_SITE,
    WEFT_STACK_FIELD_CODE_NAME,
    WEFT_STACK_FIELD_CODE_FILE,
    WEFT_STACK_FIELD_CODE_LINE,
    WEFT_STACK_FIELD_BASE,
    WEFT_STACK_FIELD_SIZE,
    WEFT_STACK_FIELD_PATH,
    WEFT_STACK_FIELD_OLD_PATH,
    WEFT_STACK_FIELD_IS_PIC,
    WEFT_STACK_FIELD_BUILD_ID,
    WEFT_STACK_FIELD_LINK_NAME,
    WEFT_STACK_FIELD_LINK_CRC,
    WEFT_N_STACK_FIELDS,
} WeftStackField;

/* A class that lacks the fields which its kind needs is of no kind. Of those, only the contexts are read. */
typedef struct {
    WeftStackEventKind kind;
    WeftFrameSource source;
    const WeftField *fields[WEFT_N_STACK_FIELDS]; /* NULL where absent */
} WeftStackMeaning;

WeftStackMeaning weft_stack_meaning_of(const WeftEventClass *class);

static inline gboolean
weft_stack_meaning_is_call(const WeftStackMeaning *self)
{
    return self->kind == WEFT_STACK_EVENT_ENTRY || self->kind == WEFT_STACK_EVENT_EXIT;
}

static inline gboolean
weft_stack_meaning_is_mapping(const WeftStackMeaning *self)
{
    return self->kind >= WEFT_STACK_EVENT_DUMP;
}

/* The events of one class in a chunk, and the one of them that is being read. */
typedef struct {
    WeftStackMeaning meaning;
    WeftColumn columns[WEFT_N_STACK_FIELDS]; /* 0 throughout for an absent field */
    const WeftChunk *chunk;
    const WeftGroup *group;
    guint row;
    guint index; /* in the chunk */
    gint64 time_ns;
} WeftStackEvent;

void weft_stack_event_init(WeftStackEvent *self, const WeftStore *store, const WeftChunk *chunk, guint group);

/* The event at @index in the chunk is the next of its class. Once it is read, the caller counts up the row. */
static inline void
weft_stack_event_move(WeftStackEvent *self, guint index, gint64 shift_ns)
{
    self->index = index;
    self->time_ns = weft_column_get_signed(&self->chunk->times, index) + shift_ns;
}

static inline gboolean
weft_stack_event_has(const WeftStackEvent *self, WeftStackField field)
{
    return self->meaning.fields[field] != NULL;
}

static inline guint64
weft_stack_event_get(const WeftStackEvent *self, WeftStackField field)
{
    return weft_column_get(&self->columns[field], self->row);
}

/* "" if it is absent. */
static inline const char *
weft_stack_event_get_text(const WeftStackEvent *self, WeftStackField field)
{
    return weft_strings_get(&self->chunk->strings, weft_stack_event_get(self, field));
}

/* Its vtid or vpid, under its PID namespace. */
static inline gint64
weft_stack_event_get_id(const WeftStackEvent *self, WeftStackField field)
{
    return (gint64)(weft_stack_event_get(self, WEFT_STACK_FIELD_PID_NS) << 32 |
                    (guint32)weft_stack_event_get(self, field));
}

/* Who did something, as far as the trace says. */
typedef struct {
    gint64 time_ns;
    gint64 cpu;     /* or negative */
    gint64 thread;  /* as weft_stack_event_get_id() gives it, or WEFT_UNKNOWN_ID */
    gint64 process; /* likewise */
    const char *name;
    gboolean is_dumping; /* it tells of mapped binaries, and so inherits none */
} WeftOrigin;

static inline WeftOrigin
weft_stack_event_get_origin(const WeftStackEvent *self)
{
    return (WeftOrigin){
        self->time_ns,
        weft_column_get_signed(&self->chunk->cpus, self->index),
        weft_stack_event_has(self, WEFT_STACK_FIELD_VTID) ? weft_stack_event_get_id(self, WEFT_STACK_FIELD_VTID)
                                                          : WEFT_UNKNOWN_ID,
        weft_stack_event_has(self, WEFT_STACK_FIELD_VPID) ? weft_stack_event_get_id(self, WEFT_STACK_FIELD_VPID)
                                                          : WEFT_UNKNOWN_ID,
        weft_stack_event_get_text(self, WEFT_STACK_FIELD_PROCNAME),
        weft_stack_meaning_is_mapping(&self->meaning),
    };
}

GByteArray *weft_stack_event_dup_build_id(const WeftStackEvent *self);
