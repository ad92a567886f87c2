/* library.h: the XML files as the main thread sees them. It watches them, and reads and changes them on a worker.
 *
 * "changed" tells of a new shelf. "failed" passes why a change could not be made. Paths are absolute. */
#pragma once

#include "shelf.h"
#include "symbol-choices.h"

#define WEFT_TYPE_LIBRARY (weft_library_get_type())
G_DECLARE_FINAL_TYPE(WeftLibrary, weft_library, WEFT, LIBRARY, GObject)

/* As weft_xml_registry_new(). Starts reading. */
WeftLibrary *weft_library_new(const char *const *given, gboolean suits_any_trace);

/* NULL until the files have been read. */
WeftShelf *weft_library_get_shelf(WeftLibrary *self);
WeftShelver *weft_library_get_shelver(WeftLibrary *self);

/* The user's other files, which likewise outlast a document. */
WeftSymbolChoices *weft_library_get_symbols(WeftLibrary *self);

/* Changes are made in the order asked. */
void weft_library_change(WeftLibrary *self, WeftShelfChange change, const char *path);

/* A file is in hand once it has been given, added or edited in this run. Its views show even if they cannot run, to
 * say why. @path may be NULL when asking. */
void weft_library_take_in_hand(WeftLibrary *self, const char *path);
gboolean weft_library_has_in_hand(WeftLibrary *self, const char *path);

/* Whether @path is named like an analysis rather than a trace. */
gboolean weft_path_is_xml(const char *path);
