/* dat-events.h: writes the records of a trace.dat as events, making their classes as they are needed. */
#pragma once

#include "dat-ring.h"
#include "event-writer.h"

typedef struct WeftDatEvents WeftDatEvents;

/* It must outlive the store writer, as its classes must. @machine is the file's architecture, or NULL. */
WeftDatEvents *weft_dat_events_new(const WeftDatFile *file, const char *machine);
void weft_dat_events_free(WeftDatEvents *self);

/* Writes the current record of @ring. One that is not understood is counted instead. */
gboolean weft_dat_events_write(WeftDatEvents *self, const WeftDatRing *ring, gint64 time_ns, WeftEventWriter *out,
                               GError **error);

/* Adds a sentence for each thing that was odd about the records. */
void weft_dat_events_add_warnings(const WeftDatEvents *self, GPtrArray *warnings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDatEvents, weft_dat_events_free)
