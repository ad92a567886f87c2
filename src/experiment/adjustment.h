/* adjustment.h: what the user has said of some of the traces that a load finds. */
#pragma once

#include "intake.h"

/* Of those that apply to one trace, the last sets its shift, and any leaves it out. */
typedef struct {
    char *path; /* it applies to the traces at or below this */
    gint64 shift_ns;
    gboolean is_left_out;
    gboolean was_typed; /* @path may also be a trace's name, and it is an error if it applies to none */
} WeftAdjustment;

GArray *weft_adjustments_new(void);

/* Sets the shift of each of @inputs (of WeftInput), and removes those that are left out. @self may be NULL. */
gboolean weft_adjustments_apply(const GArray *self, GPtrArray *inputs, GError **error);

/* Reads a signed length of time, such as "-1.5ms"; without a unit it is whole nanoseconds. */
gboolean weft_shift_parse(const char *text, gint64 *shift_ns, GError **error);

/* Exact, and such that it reads back: "-1.5 ms". */
char *weft_format_shift(gint64 shift_ns);

/* What is left of @path below @folder: "" if they are the same, and NULL if it is elsewhere. */
const char *weft_path_get_below(const char *path, const char *folder);
