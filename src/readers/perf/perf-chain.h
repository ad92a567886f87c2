/* perf-chain.h: the frames of one sample, which perf prints innermost first, as slice-vocabulary.h's call chain. */
#pragma once

#include "byte-buffer.h"
#include "perf-line.h"

/* Starts zeroed. */
typedef struct {
    WeftByteBuffer names; /* each frame's in turn */
    WeftByteBuffer binaries;
    WeftByteBuffer reversed;
    guint n_frames;
    guint n_inlined; /* the latest frames, which are in the binary of the next */
} WeftPerfChain;

void weft_perf_chain_clear(WeftPerfChain *self);

/* FALSE if the chain is too long for one more. */
gboolean weft_perf_chain_add(WeftPerfChain *self, const WeftPerfFrame *frame);

/* The name of the innermost frame, which it must have. */
WeftSlice weft_perf_chain_get_leaf(const WeftPerfChain *self);

/* Adds the chain, if it has any frame, to the contexts of @event, and empties it. */
void weft_perf_chain_move_to(WeftPerfChain *self, WeftLooseEvent *event);

/* Appends the frame's symbol, or failing that its binary in brackets. */
void weft_perf_frame_append_name(const WeftPerfFrame *self, WeftByteBuffer *out);
