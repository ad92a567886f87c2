/* dat-types.h: turns records into fields. libtraceevent parses each event's format once, when the event first occurs.
 */
#pragma once

#include "dat-names.h"
#include "ftrace-event.h"

typedef struct WeftDatTypes WeftDatTypes;

WeftDatTypes *weft_dat_types_new(const WeftDatFile *file, WeftDatNames *names);
void weft_dat_types_free(WeftDatTypes *self);

/* Sets @event, and of @context what the record has. They last until the next call; the names and labels of fields as
 * long as @self. Returns the number of the record's type, or -1 if it has none or is too short for it. */
int weft_dat_types_decode(WeftDatTypes *self, const guint8 *record, gsize size, WeftTracepoint *event,
                          WeftFtraceContext *context);
