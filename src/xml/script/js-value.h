/* js-value.h: JavaScript's values and coercions, with integers that stay exact in 64 bits. */
#pragma once

#include "script.h"

typedef enum {
    WEFT_JS_UNDEFINED,
    WEFT_JS_NULL,
    WEFT_JS_BOOLEAN,
    WEFT_JS_INTEGER,
    WEFT_JS_REAL,
    WEFT_JS_STRING,
    WEFT_JS_ARRAY, /* of strings, from `split` */
} WeftJsKind;

typedef struct WeftJsValue WeftJsValue;

struct WeftJsValue {
    guint8 kind;       /* a WeftJsKind */
    guint8 input_kind; /* the WeftXmlKind of an input that is still untouched, else 0 */
    guint32 length;    /* bytes of a string, which is not terminated; items of an array */
    union {
        gint64 integer;
        double real;
        const char *text;
        const WeftJsValue *items;
    };
};

/* One evaluation. After a failure it goes on with harmless values, and its result is dropped. */
typedef struct {
    WeftXmlScratch *scratch;
    WeftXmlScriptStatus status;
} WeftJs;

static inline WeftJsValue
weft_js_of(WeftJsKind kind, gint64 integer)
{
    return (WeftJsValue){(guint8)kind, .integer = integer};
}

static inline WeftJsValue
weft_js_real(double real)
{
    return (WeftJsValue){WEFT_JS_REAL, .real = real};
}

static inline WeftJsValue
weft_js_string(const char *text, gsize length)
{
    return (WeftJsValue){WEFT_JS_STRING, .length = (guint32)length, .text = text};
}

static inline gboolean
weft_js_is_nullish(WeftJsValue value)
{
    return value.kind <= WEFT_JS_NULL;
}

WeftJsValue weft_js_fail(WeftJs *js, WeftXmlScriptStatus status);

/* NULL, and a failure, if there is no room. */
gpointer weft_js_alloc(WeftJs *js, gsize size);

/* The strings of @parts joined. The result is also terminated. */
WeftJsValue weft_js_join(WeftJs *js, const WeftJsValue *parts, guint count);
WeftJsValue weft_js_copy(WeftJs *js, const char *text);

/* An integer if @real is whole and small enough to be exact. */
WeftJsValue weft_js_number(double real);

/* An event's flag is its text, and yet counts as true or false. This gives that boolean, and else @value itself. */
WeftJsValue weft_js_read_flag(WeftJsValue value);

gboolean weft_js_is_truthy(WeftJsValue value);
WeftJsValue weft_js_to_number(WeftJs *js, WeftJsValue value);
WeftJsValue weft_js_to_string(WeftJs *js, WeftJsValue value);
double weft_js_to_real(WeftJs *js, WeftJsValue value);
guint32 weft_js_to_bits(WeftJs *js, WeftJsValue value);
WeftJsValue weft_js_trim(WeftJsValue string);

/* The number that terminated @text begins with; @end is @text if there is none. */
WeftJsValue weft_js_read_decimal(const char *text, const char **end);
WeftJsValue weft_js_read_digits(const char *text, guint radix, const char **end);

/* A WeftJsOrder for two numbers. */
typedef enum {
    WEFT_JS_UNORDERED = 0,
    WEFT_JS_LESS = 1,
    WEFT_JS_EQUAL = 2,
    WEFT_JS_GREATER = 4,
} WeftJsOrder;

WeftJsOrder weft_js_order_numbers(WeftJsValue a, WeftJsValue b);
