/* destination.h: where an export goes. It is written in a hidden folder beside its place, and moved there once it is
 * whole. A process of its own removes that folder, however this one ends. */
#pragma once

#include "writer.h"

typedef struct WeftDestination WeftDestination;

/* Fails if something is at @path, unless it @may_replace that: a file, or a folder that was exported. It forks, and so
 * comes before any thread is started. */
WeftDestination *weft_destination_new(const char *path, const WeftWriter *writer, gboolean may_replace, GError **error);
void weft_destination_free(WeftDestination *self);

/* Refuses to replace a trace of @excerpt. */
gboolean weft_destination_write(WeftDestination *self, WeftExcerpt *excerpt, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDestination, weft_destination_free)
