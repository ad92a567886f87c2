/* flame-builder.h: adds stacks up into a flame graph, whether they are calls, samples or lines of a file. */
#pragma once

#include "flame-graph.h"

/* Once there are so many paths, new ones end in a frame of WEFT_FLAME_REST. */
#define WEFT_MAX_FLAME_PATHS (1u << 21)

typedef struct WeftFlameBuilder WeftFlameBuilder;

WeftFlameBuilder *weft_flame_builder_new(WeftFlameUnit unit, guint32 max_paths);
void weft_flame_builder_free(WeftFlameBuilder *self);

/* Copies @label. Its number is never 0. */
guint32 weft_flame_builder_add_label(WeftFlameBuilder *self, WeftFlameLabel label);

/* The path that is @path and then @label. The empty one is WEFT_FLAME_ROOT. */
guint32 weft_flame_builder_extend(WeftFlameBuilder *self, guint32 path, guint32 label);

/* @weight, which is not negative, was spent at the end of @path itself. */
void weft_flame_builder_add(WeftFlameBuilder *self, guint32 path, gint64 weight, gint64 n_calls);

/* Turns every stack over, so that it starts where its weight was spent. Nothing may be added afterwards. */
void weft_flame_builder_invert(WeftFlameBuilder *self, GCancellable *cancellable);

/* Takes @self. Paths with no weight are left out. */
WeftFlameGraph *weft_flame_builder_finish(WeftFlameBuilder *self);

/* Likewise, and gives the frame that each path has become. */
WeftFlameGraph *weft_flame_builder_finish_placing(WeftFlameBuilder *self, guint32 *frames_by_path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFlameBuilder, weft_flame_builder_free)
