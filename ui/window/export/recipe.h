/* recipe.h: what a view or a table shows, as the arguments of a `weft` command. The window exports by running that
 * command, so the line that it offers to copy and the file that it writes cannot disagree. */
#pragma once

#include "timeline-painter.h"
#include "viewpoint.h"

typedef enum {
    WEFT_RECIPE_SECTION, /* under the ruler; several make one picture */
    WEFT_RECIPE_PICTURE, /* any other view */
    WEFT_RECIPE_TABLE,
    WEFT_RECIPE_TRACE, /* the events themselves */
} WeftRecipeKind;

typedef enum {
    WEFT_EXPORT_PNG,
    WEFT_EXPORT_SVG,
    WEFT_EXPORT_PDF,
    WEFT_EXPORT_CSV,
    WEFT_EXPORT_JSON,
    WEFT_EXPORT_CTF, /* from here on, for a trace */
    WEFT_EXPORT_CHROME_JSON,
    WEFT_EXPORT_JSONL,
    WEFT_EXPORT_SQLITE,
    WEFT_N_EXPORT_FORMATS,
} WeftExportFormat;

/* "png" and so on. */
const char *weft_export_format_get_name(WeftExportFormat format);

/* What the user may still choose. All but the format are for pictures. */
typedef struct {
    WeftExportFormat format;
    guint width;
    guint scale; /* of a PNG */
    gboolean is_dark;
    gboolean has_all_rows; /* and not only those in sight */
    gboolean has_selection;
} WeftExportStyle;

/* Once it is finished, it holds nothing of the window's. */
typedef struct {
    WeftRecipeKind kind;
    char *title;          /* printable */
    char *query;          /* in SQL, for a table that is its rows; or NULL */
    WeftRange range;      /* the visible one, unless the view sets another */
    guint64 n_rows;       /* of a table */
    gboolean is_filtered; /* if there is a filter, it applies */
    guint width;          /* that the view has on the screen */
    const char *caveat;   /* where the command falls short of the view; translated, or NULL */

    WeftViewpoint *other; /* that the view is compared with, over this range; or NULL */
    WeftRange other_range;

    WeftViewpoint *viewpoint;
    char *trace_name;
    GPtrArray *ids;   /* of its outputs; none for the events */
    GPtrArray *files; /* the XML files that they come from */
    GPtrArray *words; /* for every style */
    GPtrArray *rows_in_sight;
    GPtrArray *all_rows;
    char *selection;
} WeftRecipe;

WeftRecipe *weft_recipe_new(WeftViewpoint *viewpoint, WeftRecipeKind kind);
void weft_recipe_free(WeftRecipe *self);

/* For views. Nothing is added for an output that is gone. */
void weft_recipe_add_output(WeftRecipe *self, gboolean is_table, const char *id);
void weft_recipe_add_option(WeftRecipe *self, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Those of @settings that @output takes. */
void weft_recipe_add_settings(WeftRecipe *self, const WeftOutput *output, GHashTable *settings);

/* The output called @id, with the rows that @frame has. */
void weft_recipe_add_timeline(WeftRecipe *self, const char *id, const WeftTimelineFrame *frame);

/* Adds the traces, the range and what all views share. FALSE if no view had anything to add. */
gboolean weft_recipe_finish(WeftRecipe *self);

/* What follows `weft`, but for -o. */
GStrv weft_recipe_dup_arguments(const WeftRecipe *self, const WeftExportStyle *style);

/* "tour-control-flow.png" */
char *weft_recipe_dup_file_name(const WeftRecipe *self, WeftExportFormat format);

/* For a shell. A table goes to standard output, and a picture to a file of that name. */
char *weft_recipe_dup_line(const WeftRecipe *self, const WeftExportStyle *style);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRecipe, weft_recipe_free)
