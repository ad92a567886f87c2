/* random-data.h: data of every kind and size, for property tests. */
#pragma once

#include "datum.h"

#include <math.h>

static inline WeftDatum
pick_datum(GRand *random)
{
    static const double odd_reals[] = {0.0, -0.0, 0.5, 1e300, -1e-300, INFINITY, NAN};
    guint64 bits = (guint64)g_rand_int(random) << 32 | g_rand_int(random);

    switch (g_rand_int_range(random, 0, 9)) {
    case 0:
        return weft_datum_null();
    case 1:
        return weft_datum_int((gint32)bits);
    case 2:
        return weft_datum_long((gint64)bits >> g_rand_int_range(random, 0, 64));
    case 3:
        return weft_datum_long(G_GINT64_CONSTANT(1790000000000000000) + (gint32)bits);
    case 4:
        return weft_datum_long(bits % 2 == 0 ? G_MININT64 : G_MAXINT64);
    case 5:
        return weft_datum_double(g_rand_double(random));
    case 6:
        return weft_datum_double(odd_reals[bits % G_N_ELEMENTS(odd_reals)]);
    case 7:
        return weft_datum_string((guint32)bits);
    default:
        return weft_datum_int((gint32)(bits % 3));
    }
}
