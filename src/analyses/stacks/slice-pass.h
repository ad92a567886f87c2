/* slice-pass.h: the part of the call-stack analysis that reads slices. */
#pragma once

#include "slice-events.h"
#include "stack-pass.h"

typedef struct WeftSlicePass WeftSlicePass;

gboolean weft_event_class_is_slice(const WeftEventClass *class);

WeftSlicePass *weft_slice_pass_new(WeftStackPass *pass);
void weft_slice_pass_free(WeftSlicePass *self);

/* FALSE if the chunk has nothing for it. If it has, each of its events is to be read in turn. */
gboolean weft_slice_pass_begin_chunk(WeftSlicePass *self, const WeftFedTrace *trace, const WeftChunk *chunk);
void weft_slice_pass_read(WeftSlicePass *self, guint index);

/* After the last event. Returns when the last slice ends. */
gint64 weft_slice_pass_finish(WeftSlicePass *self);

/* Gives threads the names that events have told so far. */
void weft_slice_pass_name_threads(const WeftSlicePass *self);
