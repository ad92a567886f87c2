/* perfetto-import.h: what the readers of each kind of packet share. */
#pragma once

#include "perfetto-clocks.h"
#include "perfetto-owners.h"
#include "perfetto-sequence.h"
#include "place-tally.h"

typedef struct {
    WeftEventSink *sink;
    WeftSliceWriter *slices;
    WeftLooseEvent *event; /* for those that are not of slice-vocabulary.h */
    WeftPerfettoClocks *clocks;
    WeftPerfettoOwners *owners;
    WeftPlaceTally tally;

    /* Of the packet. */
    WeftPerfettoSequence *sequence;
    gboolean has_time;
    gint64 time_ns;
} WeftPerfettoImport;

/* On the trace's clock. */
gint64 weft_perfetto_import_convert(WeftPerfettoImport *self, guint64 clock_id, guint64 ticks);

/* What is interned, or with a word in the tally "". */
const char *weft_perfetto_import_get_text(WeftPerfettoImport *self, WeftInternedKind kind, guint64 id);

/* Counts a message within the packet whose fields are not whole. */
void weft_perfetto_import_note_damage(WeftPerfettoImport *self);
