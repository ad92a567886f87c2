/* edition.h: what one load gives the window: a scene, and a verdict on every output and XML file. Immutable. */
#pragma once

#include "node.h"
#include "scene.h"
#include "shelf.h"

typedef enum {
    WEFT_OUTPUT_WORKS,
    WEFT_OUTPUT_IS_EMPTY,       /* it ran, but has no rows or series */
    WEFT_OUTPUT_GAVE_UP,        /* its analysis met a limit */
    WEFT_OUTPUT_IS_UNAVAILABLE, /* the traces lack its events */
} WeftOutputState;

typedef struct {
    const WeftOutput *output;
    const char *file;   /* the XML file that it comes from, or NULL */
    gboolean is_loaded; /* FALSE while it waits to be asked for */
    WeftOutputState state;
    char *reason; /* printable, in lines; NULL if it works */
} WeftVerdict;

typedef struct {
    WeftScene *scene;
    GPtrArray *asked; /* the scene's outputs that have settings, which are copies */
    WeftShelf *shelf;
    GArray *verdicts;       /* one for each output of the catalog, in its order */
    GPtrArray *diagnostics; /* what the XML files met in the traces; none until the load is over */

    /* Both are likewise empty until then; see symbolizer.h. */
    GPtrArray *symbol_problems;
    GStrv symbol_warnings;
} WeftEdition;

/* @outputs (NULL-terminated) are those that @experiment, which has a symbolizer, was loaded for. They take their
 * settings from @layout. Once @cancellable, which may be NULL, is cancelled, views may lack their ends. Not on the main
 * thread. */
WeftEdition *weft_edition_new(WeftExperiment *experiment, WeftShelf *shelf, const GPtrArray *outputs,
                              const WeftNode *layout, gboolean is_whole, GCancellable *cancellable);
void weft_edition_free(WeftEdition *self);

/* NULL if the catalog has no such output. */
const WeftVerdict *weft_edition_find(const WeftEdition *self, WeftOutputKind kind, const char *id);

/* As weft_output_check_settings(), in the window's words. Not on the main thread. */
gboolean weft_output_check_for_page(const WeftOutput *self, WeftExperiment *experiment, GError **error);

/* Whether it goes under the ruler rather than in the drawer. */
gboolean weft_output_is_section(const WeftOutput *self);

/* Whether it has a tab in the drawer. The rest of a family is on the page of the table that heads it. */
gboolean weft_output_is_page(const WeftOutput *self);

/* "Line 3: message" */
char *weft_diagnostic_dup_sentence(const WeftXmlDiagnostic *diagnostic);
