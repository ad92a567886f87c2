/* slice-names.h: what events have called threads and processes. The last word holds. */
#pragma once

#include "slice-events.h"

typedef struct WeftSliceNames WeftSliceNames;

/* Names are numbers in @strings, which must outlive it. */
WeftSliceNames *weft_slice_names_new(WeftStringPool *strings);
void weft_slice_names_free(WeftSliceNames *self);

/* Passes over an event that names nothing. */
void weft_slice_names_take_note(WeftSliceNames *self, const WeftSliceEvent *event);

/* 0 if it has no name. Ids are as weft_slice_event_get_id() gives them. */
guint32 weft_slice_names_get_thread(const WeftSliceNames *self, gint32 pid, gint32 tid);
guint32 weft_slice_names_get_process(const WeftSliceNames *self, gint32 pid);

/* Two ids as the key of a table that compares pointers. */
static inline gpointer
weft_id_pair(gint32 first, gint32 second)
{
    return GSIZE_TO_POINTER((guint64)(guint32)first * 0x9e3779b97f4a7c15u + (guint32)second);
}
