/* slice-writer.h: writes the events of slice-vocabulary.h for formats that describe them as Chrome does. */
#pragma once

#include "json-tree.h"
#include "loose-event.h"
#include "slice-vocabulary.h"

/* A process or a thread. Some files give a name in place of its number, which is then made up. */
typedef struct {
    gboolean is_known;
    gint64 id;
    const char *name; /* or NULL */
} WeftSliceOwner;

/* Text that is NULL or empty is left out. */
typedef struct {
    gint64 time_ns;
    WeftSliceOwner process;
    WeftSliceOwner thread;
    const char *name;
    const char *category;
    const char *id;
    const char *track;
    const char *flows;
    const char *ended_flows;
    const WeftJson *args; /* or NULL */
} WeftSliceEntry;

typedef struct WeftSliceWriter WeftSliceWriter;

/* @path is borrowed, for a warning. */
WeftSliceWriter *weft_slice_writer_new(WeftEventSink *sink, const char *path);
void weft_slice_writer_free(WeftSliceWriter *self);

/* Starts an event with the fields of @entry. The caller may add more to what is returned. */
WeftLooseEvent *weft_slice_writer_begin(WeftSliceWriter *self, const WeftSliceEntry *entry);
void weft_slice_writer_end(WeftSliceWriter *self, const WeftSliceEntry *entry, const char *class_name, int cpu);

void weft_slice_writer_write_counter(WeftSliceWriter *self, const WeftSliceEntry *entry, double value);

/* An event of any of Chrome's phases but M. @duration_ns is negative if it has none. */
void weft_slice_writer_write_phase(WeftSliceWriter *self, WeftSliceEntry entry, char phase, gint64 duration_ns);

/* Keeps an event that has no time, to be written at the trace's start. Only its owners, name and arguments count. */
void weft_slice_writer_add_metadata(WeftSliceWriter *self, const WeftSliceEntry *entry, const char *class_name);

/* Likewise for one of the phase M. */
void weft_slice_writer_add_chrome_metadata(WeftSliceWriter *self, WeftSliceEntry entry);

/* Tells of an event that went to the sink by another way. */
void weft_slice_writer_note_time(WeftSliceWriter *self, gint64 time_ns);

/* Before the sink is finished. */
void weft_slice_writer_finish(WeftSliceWriter *self);

/* Appends a frame to a call chain. */
void weft_call_chain_append(GString *chain, gboolean is_first, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSliceWriter, weft_slice_writer_free)
