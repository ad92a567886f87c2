/* shelf.h: the XML files as they were last read, and the catalog that they make. */
#pragma once

#include "xml-registry.h"

/* Immutable. */
typedef struct {
    WeftCatalog *catalog;
    GArray *sources;        /* of WeftXmlSource */
    GPtrArray *diagnostics; /* what only shows among all files */
    char *trouble;          /* with the user's choices; or NULL */
    GPtrArray *targets;     /* where those of the paths that are links lead */
} WeftShelf;

WeftShelf *weft_shelf_ref(WeftShelf *self);
void weft_shelf_unref(WeftShelf *self);

/* @path may be NULL. NULL if there is none. */
const WeftXmlSource *weft_shelf_find(const WeftShelf *self, const char *path);

/* The first error of a file, or NULL. */
const WeftXmlDiagnostic *weft_shelf_find_error(const WeftShelf *self, const WeftXmlSource *source);

typedef enum {
    WEFT_SHELF_REREAD,
    WEFT_SHELF_ADD,
    WEFT_SHELF_REMOVE, /* a file of the user's folder goes to the trash; others are only forgotten */
    WEFT_SHELF_ENABLE,
    WEFT_SHELF_DISABLE,
} WeftShelfChange;

/* Shares one registry among threads. All but making it reads files: not on the main thread. */
typedef struct WeftShelver WeftShelver;

WeftShelver *weft_shelver_new(const char *const *given, gboolean suits_any_trace);
WeftShelver *weft_shelver_ref(WeftShelver *self);
void weft_shelver_unref(WeftShelver *self);
gboolean weft_shelver_suits_any_trace(const WeftShelver *self);
gboolean weft_shelver_apply(WeftShelver *self, WeftShelfChange change, const char *path, GError **error);

/* The files of a workspace, in place of those of the last. Returns whether that is a change. */
gboolean weft_shelver_lend(WeftShelver *self, const char *const *paths);

/* The same one until the next change. */
WeftShelf *weft_shelver_dup_shelf(WeftShelver *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftShelf, weft_shelf_unref)
