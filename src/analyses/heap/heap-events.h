/* heap-events.h: reads every call of the allocator as a realloc, which may release one block and may make another. */
#pragma once

#include "stacks/stack-events.h"

typedef enum {
    WEFT_HEAP_FIELD_RELEASED,
    WEFT_HEAP_FIELD_ADDRESS,
    WEFT_HEAP_FIELD_SIZE,
    WEFT_HEAP_FIELD_COUNT,
    WEFT_HEAP_FIELD_ERROR,
    WEFT_N_HEAP_FIELDS,
} WeftHeapField;

/* The events of one class in a chunk. */
typedef struct {
    WeftStackEvent base;
    gboolean is_call;
    WeftColumn columns[WEFT_N_HEAP_FIELDS];
} WeftHeapEvent;

typedef struct {
    guint64 released; /* or 0 */
    guint64 address;  /* likewise */
    guint64 bytes;
    gboolean has_failed;
} WeftHeapCall;

gboolean weft_heap_class_is_call(const WeftEventClass *class);

void weft_heap_event_init(WeftHeapEvent *self, const WeftStore *store, const WeftChunk *chunk, guint group);
WeftHeapCall weft_heap_event_get_call(const WeftHeapEvent *self);
