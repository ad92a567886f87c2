/* importer.h: the loader's handle on one import child, which also ends when the thread that started it does. */
#pragma once

#include "import-message.h"

typedef struct WeftImporter WeftImporter;

WeftImporter *weft_importer_new(GError **error);

/* Ends the child, at once if it is at work. */
void weft_importer_free(WeftImporter *self);

/* If the child has gone, the next receive says so. */
void weft_importer_send(WeftImporter *self, WeftMessageKind kind, GVariant *body, int fd);

/* Whether there is something to receive. Waits up to @timeout_ms (-1 for ever), or until cancelled. */
gboolean weft_importer_wait(WeftImporter *self, int timeout_ms, GCancellable *cancellable);

/* Fails, saying how, if the child has ended. */
WeftMessage *weft_importer_receive(WeftImporter *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftImporter, weft_importer_free)
