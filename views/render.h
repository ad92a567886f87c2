/* render.h: draws views under one ruler into a picture file, with the layout and painters of the window. */
#pragma once

#include "filter.h"
#include "output.h"
#include "view-model.h"

#define WEFT_MIN_PICTURE_WIDTH 200
#define WEFT_MAX_PICTURE_SIDE 16384
#define WEFT_MAX_PICTURE_SCALE 4

typedef struct {
    const WeftOutput *const *views; /* top to bottom; NULL-terminated */
    WeftRange range;
    guint width_px;
    guint height_px; /* 0 for as much as the rows need, within reason */
    gboolean is_dark;
    gboolean shows_idle_rows;
    const char *const *threads; /* tids or names to chart and to draw arrows for; NULL-terminated, or NULL */

    /* All that follow may be left at zero. */
    const char *const *kept_threads; /* as @threads, but none of them takes the focus */
    const char *const *rows;         /* each "VIEW=NUMBERS", which add up; see row-numbers.h */
    const char *format;              /* "png", "svg" or "pdf", whatever the path ends in */
    guint scale;                     /* of a PNG: its pixels to one of the size */
    guint name_width_px;
    guint toggled_arrows; /* of WeftArrowKind: wake-ups and forks to leave out, and hand-overs to draw */
    WeftFilter *filter;
    gboolean hides_unmatched; /* rather than dimming it */
    WeftTimeFormat time_format;
    gboolean has_mark;
    WeftRange mark;      /* drawn as a selection */
    guint max_height_px; /* without a height */

    /* What Control Flow has beneath its threads' rows. */
    const char *const *stack_threads; /* as @threads */
    const WeftOutput *path;           /* a critical path, with its settings */

    /* The only threads that Control Flow shows. The first takes the focus; WEFT_NO_THREAD is passed over. */
    const WeftThreadId *cast;
    guint n_cast;
} WeftRenderRequest;

/* The end of @path (.png, .svg or .pdf) chooses the format. Notes for the user, such as rows that did not fit, are
 * added to @warnings as newly allocated sentences. */
gboolean weft_render_to_file(WeftExperiment *experiment, const WeftRenderRequest *request, const char *path,
                             GPtrArray *warnings, GError **error);

/* What that would write. */
GBytes *weft_render(WeftExperiment *experiment, const WeftRenderRequest *request, const char *path, GPtrArray *warnings,
                    GError **error);
