/* perfetto-track-events.h: the slices, instants, flows and counters that programs write with Perfetto's SDK. */
#pragma once

#include "perfetto-import.h"

typedef struct WeftPerfettoTrackEvents WeftPerfettoTrackEvents;

WeftPerfettoTrackEvents *weft_perfetto_track_events_new(WeftPerfettoImport *import);
void weft_perfetto_track_events_free(WeftPerfettoTrackEvents *self);

void weft_perfetto_track_events_write(WeftPerfettoTrackEvents *self, WeftProto message);
