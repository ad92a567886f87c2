/* datum.h: a value that carries its own type, for analyses whose types are not known until they run. */
#pragma once

#include "string-pool.h"

typedef enum {
    WEFT_DATUM_NULL,
    WEFT_DATUM_INT, /* of 32 bits */
    WEFT_DATUM_LONG,
    WEFT_DATUM_DOUBLE,
    WEFT_DATUM_STRING,
} WeftDatumKind;

typedef struct {
    WeftDatumKind kind;
    union {
        gint64 integer; /* also a string's number in the results' strings; 0 for null */
        double real;
    };
} WeftDatum;

static inline WeftDatum
weft_datum_null(void)
{
    return (WeftDatum){.kind = WEFT_DATUM_NULL};
}

static inline WeftDatum
weft_datum_int(gint32 integer)
{
    return (WeftDatum){.kind = WEFT_DATUM_INT, .integer = integer};
}

static inline WeftDatum
weft_datum_long(gint64 integer)
{
    return (WeftDatum){.kind = WEFT_DATUM_LONG, .integer = integer};
}

static inline WeftDatum
weft_datum_double(double real)
{
    return (WeftDatum){.kind = WEFT_DATUM_DOUBLE, .real = real};
}

static inline WeftDatum
weft_datum_string(guint32 id)
{
    return (WeftDatum){.kind = WEFT_DATUM_STRING, .integer = id};
}

/* In kind and in every bit. */
static inline gboolean
weft_datum_equal(WeftDatum a, WeftDatum b)
{
    return a.kind == b.kind && a.integer == b.integer;
}

/* Nothing for null, and the shortest digits that read back the same for a double. Not yet printable; see text.h. */
void weft_datum_append(WeftDatum self, const WeftStrings *strings, GString *out);
