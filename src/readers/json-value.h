/* json-value.h: what a part of a JSON tree says. Each takes NULL for a part that is absent. */
#pragma once

#include "json-tree.h"

/* A string, or a number or a boolean as written; else "". */
static inline const char *
weft_json_get_text(const WeftJson *self)
{
    return self != NULL ? self->text : "";
}

/* A number, or a string that is one, times ten to the @power and rounded: microseconds become nanoseconds with 3. It
 * never passes through a double. FALSE if it is no number or does not fit. */
gboolean weft_json_to_scaled(const WeftJson *self, int power, gint64 *value);

/* Likewise, for a number that is written with no fraction or exponent. */
gboolean weft_json_to_integer(const WeftJson *self, gint64 *value);
gboolean weft_json_to_double(const WeftJson *self, double *value);

/* Appends it as JSON with no spaces. */
void weft_json_append(const WeftJson *self, GString *out);
