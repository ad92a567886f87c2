/* document.h: paths that are being opened, and as much of them as has loaded.
 *
 * "scene-changed" passes the scene that was replaced, or NULL. "progress" also tells of the end of the load. */
#pragma once

#include "loader.h"
#include "scene.h"

#define WEFT_TYPE_DOCUMENT (weft_document_get_type())
G_DECLARE_FINAL_TYPE(WeftDocument, weft_document, WEFT, DOCUMENT, GObject)

/* Starts loading. */
WeftDocument *weft_document_new(const char *const *paths);

/* What has been read stays. */
void weft_document_cancel(WeftDocument *self);

const char *const *weft_document_get_paths(WeftDocument *self);

/* With a view for each timeline and chart on offer; NULL until there is something to show. */
const WeftScene *weft_document_get_scene(WeftDocument *self);

/* How far the scene reaches; G_MAXINT64 once it is whole. */
gint64 weft_document_get_ready_time(WeftDocument *self);

/* The range of the scene, with what is yet to come. */
WeftRange weft_document_get_extent(WeftDocument *self);

gboolean weft_document_is_loading(WeftDocument *self);
const WeftProgress *weft_document_get_progress(WeftDocument *self);

/* Why the load ended early, or NULL. */
const GError *weft_document_get_error(WeftDocument *self);
