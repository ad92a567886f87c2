/* document.h: paths that are being opened, and as much of them as has loaded.
 *
 * It loads again, from the cache but for what is new, whenever the library changes or an output is asked for.
 *
 * "scene-changed" passes the scene that was replaced, or NULL. "progress" also tells of the end of a load.
 * "choices-changed" passes the output that was shown or hidden. */
#pragma once

#include "edition.h"
#include "library.h"
#include "loader.h"
#include "workspace/keeper.h"

#define WEFT_TYPE_DOCUMENT (weft_document_get_type())
G_DECLARE_FINAL_TYPE(WeftDocument, weft_document, WEFT, DOCUMENT, GObject)

/* Starts loading. */
WeftDocument *weft_document_new(const char *const *paths, WeftLibrary *library);

/* Starts loading the traces of @plan, and shares the workspace of @earlier, which must have one. */
WeftDocument *weft_document_new_after(WeftDocument *earlier, const WeftWorkspace *plan);

/* Loads again, keeping the scene until there is a new one. It does nothing if reading the traces stopped early. */
void weft_document_update(WeftDocument *self);

/* Runs @analyses from now on, whatever shows, and loads again if that is news. There is a scene. Returns FALSE
 * if their results are yet to come. */
gboolean weft_document_want(WeftDocument *self, const GPtrArray *analyses);

/* What has been read stays. */
void weft_document_cancel(WeftDocument *self);

/* Its live sessions, if any. They go on through every load, and into the documents that come after it. */
WeftLiveSet *weft_document_get_live(WeftDocument *self);

/* What opens it again: its workspace's file, or else its traces. */
const char *const *weft_document_get_paths(WeftDocument *self);

/* NULL until the workspace has been read, which is before there is a scene; and if it cannot be. */
WeftKeeper *weft_document_get_keeper(WeftDocument *self);

/* The trace of a named workspace that is not where it was, or NULL. */
const char *weft_document_get_missing(WeftDocument *self);

/* The XML files of the workspace that are not there; NULL-terminated. */
const char *const *weft_document_get_lost_files(WeftDocument *self);

WeftLibrary *weft_document_get_library(WeftDocument *self);

/* Shows or hides an output, whatever its default. The workspace keeps that by its id. */
void weft_document_choose(WeftDocument *self, const WeftOutput *output, gboolean is_shown);

/* Shows an output that is on request, unless the user has hidden it. The workspace does not keep that, and its
 * analyses wait until the traces have been read. There is one such output at most. */
void weft_document_suggest(WeftDocument *self, const WeftOutput *output);

/* While it shares the window with another, its first views are only that of the threads. It must have a scene. */
void weft_document_share_room(WeftDocument *self, gboolean shares_room);

/* Whether the output has a section or a page, or will once it has run. */
gboolean weft_document_shows(WeftDocument *self, const WeftVerdict *verdict);

/* Both are NULL until there is something to show. The scene has a view for each timeline and chart that is loaded. */
const WeftEdition *weft_document_get_edition(WeftDocument *self);
const WeftScene *weft_document_get_scene(WeftDocument *self);

/* How far the scene reaches; G_MAXINT64 once it is whole. */
gint64 weft_document_get_ready_time(WeftDocument *self);

/* The range of the scene, with what is yet to come. */
WeftRange weft_document_get_extent(WeftDocument *self);

/* The first is about reading the traces, and the second about the loads that follow. */
gboolean weft_document_is_loading(WeftDocument *self);
gboolean weft_document_is_updating(WeftDocument *self);
const WeftProgress *weft_document_get_progress(WeftDocument *self);

/* Why the load ended early, or NULL. */
const GError *weft_document_get_error(WeftDocument *self);
