/* intake.h: brings in the stores of a set of traces, from the cache or through the import child, one after another. */
#pragma once

#include "cache.h"
#include "live-intake.h"

typedef struct WeftIntake WeftIntake;

/* Finds the traces, takes those that @cache has, and starts on the first of the others. */
WeftIntake *weft_intake_new(const WeftLoadRequest *request, WeftCache *cache, GCancellable *cancellable,
                            GError **error);
void weft_intake_free(WeftIntake *self);

const char *weft_intake_get_title(const WeftIntake *self);

/* Of WeftInput, in the order that they come in: kernel traces first, since there is most to show of them. */
const GPtrArray *weft_intake_get_inputs(const WeftIntake *self);

/* Of strings: what was wrong with archives. */
const GPtrArray *weft_intake_get_warnings(const WeftIntake *self);

/* The share of the progress that unpacking has taken. */
double weft_intake_get_head_start(const WeftIntake *self);

/* Whether, since the last call, the arrival of a trace has moved another onto its clock. */
gboolean weft_intake_has_realigned(WeftIntake *self);

/* Gives the inputs of live sessions what has arrived since. */
WeftLiveNews weft_intake_catch_up(WeftIntake *self);

/* Whether all files are in. */
gboolean weft_intake_is_done(const WeftIntake *self);

/* Takes in what the child has written, waiting up to @timeout_ms for it. Sets @changed to the input that it was
 * about, or NULL. Fails only if no trace can come in any more. */
gboolean weft_intake_step(WeftIntake *self, int timeout_ms, const WeftInput **changed, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftIntake, weft_intake_free)
