/* render.h: draws views under one ruler into a picture file, with the layout and painters of the window. */
#pragma once

#include "output.h"

typedef struct {
    const WeftOutput *const *views; /* top to bottom; NULL-terminated */
    WeftRange range;
    guint width_px;
    guint height_px; /* 0 for as much as the rows need, within reason */
    gboolean is_dark;
    gboolean shows_idle_rows;
    const char *const *threads; /* tids or names to chart and to draw arrows for; NULL-terminated, or NULL */
} WeftRenderRequest;

/* The end of @path (.png, .svg or .pdf) chooses the format. Notes for the user, such as rows that did not fit, are
 * added to @warnings as newly allocated sentences. */
gboolean weft_render_to_file(WeftExperiment *experiment, const WeftRenderRequest *request, const char *path,
                             GPtrArray *warnings, GError **error);
