/* sample-scene.h: real traces as the window would have them. */
#pragma once

#include "scene.h"

WeftScene *load_scene(const char *path);

/* @name is as for weft_sample_dup_path(). */
WeftScene *load_sample_scene(const char *name);

/* The one thread with that name or tid. */
const WeftRow *find_thread_row(const WeftScene *scene, const char *name);
