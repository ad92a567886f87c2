/* errand.h: one run of `weft`, watched from a worker. Letting go of it ends the process, which leaves nothing
 * half-written. "ended" tells that the outcome can be read. */
#pragma once

#include <gtk/gtk.h>

#define WEFT_TYPE_ERRAND (weft_errand_get_type())
G_DECLARE_FINAL_TYPE(WeftErrand, weft_errand, WEFT, ERRAND, GObject)

typedef struct {
    gboolean has_succeeded;
    char *messages;      /* its warnings and its error, printable and in lines; or "" */
    GBytes *output;      /* unless it went to a file */
    GdkTexture *picture; /* of that, where one was asked for */
} WeftErrandOutcome;

/* Starts it, with the output going to @path, or with NULL to the outcome. */
WeftErrand *weft_errand_new(const char *const *arguments, const char *path, gboolean wants_picture);

/* How far it is with writing rows, or else with reading; negative while it has not said. */
double weft_errand_get_fraction(WeftErrand *self, gboolean *is_writing);

/* NULL until it has ended. */
const WeftErrandOutcome *weft_errand_get_outcome(WeftErrand *self);
