/* slice-tracks.h: lays async slices out on tracks, each with as many lanes as there are slices at once. */
#pragma once

#include "slice-events.h"
#include "slice-lane.h"

typedef struct WeftSliceTracks WeftSliceTracks;

WeftSliceTracks *weft_slice_tracks_new(WeftStackPass *pass);
void weft_slice_tracks_free(WeftSliceTracks *self);

/* @slice is what @event tells. Returns the stack that it went on, or NULL. */
const WeftStackThread *weft_slice_tracks_add(WeftSliceTracks *self, const WeftSliceEvent *event, WeftSliceStart slice);
