/* filter-number.h: numbers as they are typed, kept so that they compare exactly with any integer or float. */
#pragma once

#include <glib.h>

/* Holds every signed and unsigned 64-bit value. Aligned as an arena can manage. */
typedef __int128 WeftWide __attribute__((aligned(8)));

/* Beyond every 64-bit value. Larger numbers are clamped to it. */
#define WEFT_WIDE_LIMIT ((WeftWide)1 << 80)

/* The nearest integers and doubles on either side. A pair is equal if it holds the number itself. */
typedef struct {
    WeftWide floor;
    WeftWide ceiling;
    double below;
    double above;
} WeftNumber;

WeftNumber weft_number_of_integer(WeftWide integer);

/* Reads all of @text: 42, -1.5e3, 0x2a, 0b101, 052, 2.5ms, 4k, 16KiB. */
gboolean weft_number_parse(const char *text, WeftNumber *number);

/* Negative, zero or positive. */
int weft_number_compare(const WeftNumber *a, const WeftNumber *b);
