/* chunk.h: some tens of thousands of consecutive events, as columns. Borrowed from a store. */
#pragma once

#include "column.h"
#include "event-class.h"
#include "string-pool.h"

#define WEFT_CHUNK_MAX_EVENTS 65536
#define WEFT_NO_CPU (-1)

/* The events of one class in a chunk. */
typedef struct {
    guint32 class_index; /* in the store */
    guint32 n_events;
    guint32 first_column; /* among the chunk's */
} WeftGroup;

typedef struct WeftColumnEntry WeftColumnEntry;

typedef struct {
    guint64 first_event; /* its place in the store */
    guint n_events;      /* at least one */
    WeftColumn times;    /* signed, never falling */
    WeftColumn cpus;     /* signed */
    WeftColumn groups;   /* each event's index in @group_list; its row there counts the group's earlier events */
    const WeftGroup *group_list;
    guint n_groups;
    WeftStrings strings;

    const guint8 *data;
    const WeftColumnEntry *column_entries;
} WeftChunk;

/* @column is a WeftField's. Resolve it once a chunk, not once an event. */
WeftColumn weft_chunk_get_column(const WeftChunk *self, const WeftGroup *group, guint column);
