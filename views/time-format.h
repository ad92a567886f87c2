/* time-format.h: instants as a view model shows them, and as people type them back. */
#pragma once

#include "view-model.h"

/* "relative", "absolute", "utc" and "local"; NULL-terminated. */
extern const char *const weft_time_format_names[];

static inline gboolean
weft_time_format_is_of_day(WeftTimeFormat format)
{
    return format == WEFT_TIMES_UTC || format == WEFT_TIMES_LOCAL;
}

/* Seconds with their decimals in threes, down to @precision_ns: "1.480 250 s". */
char *weft_format_offset(gint64 offset_ns, gint64 precision_ns);

/* The instant from which the format counts: the start of the extent, the clock's zero, or a midnight. */
gint64 weft_view_model_get_origin(const WeftViewModel *self);

/* "14:03:07", for a time so far after a midnight. */
void weft_append_time_of_day(GString *out, gint64 offset_ns);

/* "1.480 250 s" or "14:03:07.480 250". In a trace of a day or more, a time of day has its date. */
char *weft_view_model_format_time(const WeftViewModel *self, gint64 time_ns, gint64 precision_ns);

/* For a time of day: "2026-03-01 UTC". */
char *weft_view_model_format_date(const WeftViewModel *self, gint64 time_ns);

/* Reads what weft_view_model_format_time() writes, in any format, and all that weft_time_parse() reads. Of several
 * meanings it takes one that is in the extent, and fails if there is none. */
gboolean weft_view_model_parse_time(const WeftViewModel *self, const char *text, gint64 *time_ns, GError **error);

/* Likewise two with ".." between them, or one, which gives a range of no length. */
gboolean weft_view_model_parse_range(const WeftViewModel *self, const char *text, WeftRange *range, GError **error);
