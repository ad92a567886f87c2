/* units.h: quantities as people read them. */
#pragma once

#include <glib.h>

#define WEFT_NS_PER_US G_GINT64_CONSTANT(1000)
#define WEFT_NS_PER_MS G_GINT64_CONSTANT(1000000)
#define WEFT_NS_PER_S G_GINT64_CONSTANT(1000000000)

/* A clock that reads less than twenty years counts from boot, or was never set. */
#define WEFT_EARLIEST_WALL_CLOCK_NS (G_GINT64_CONSTANT(20) * 365 * 86400 * WEFT_NS_PER_S)

/* In the largest unit that fits, rounded to three decimals: "740 ns", "12.400 ms", "2.503 s". */
char *weft_format_duration(gint64 duration_ns);

/* Appends the number of @duration_ns, which is not negative, with all its digits, in the largest unit that it reaches.
 * Returns that unit as a power of 1000: 0 for nanoseconds, up to 3 for seconds. */
guint weft_append_exact_duration(GString *out, gint64 duration_ns);

/* With thousands apart: "3,988,807". */
char *weft_format_count(guint64 count);

/* The fewest digits that read back as the same number, at the precision that it was recorded with. */
void weft_append_real(GString *out, double number, gboolean is_single);

/* To four digits, with @unit (which may be ""). Times, hertz and bytes move to the multiple that fits: 2,600,000 in
 * "kHz" is "2.6 GHz". */
char *weft_format_quantity(double number, const char *unit);

/* A share of 1: "12.5%". */
char *weft_format_share(double share);
