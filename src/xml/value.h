/* value.h: a value while an analysis runs, and the language's rules for its text and its conversions. */
#pragma once

#include <glib.h>

typedef enum {
    WEFT_XML_NULL,
    WEFT_XML_INT,
    WEFT_XML_LONG,
    WEFT_XML_DOUBLE,
    WEFT_XML_STRING, /* a number in the run's strings: the only kind of text that outlasts the event */
    WEFT_XML_TEXT,   /* a string that has not been interned, since most never need to be */
    WEFT_XML_OTHER,  /* the text of a label, a boolean or a compound: it is no mapping key and is never parsed */
} WeftXmlKind;

/* Two words, so that it travels in registers. */
typedef struct {
    WeftXmlKind kind;
    guint32 chunk_string; /* of a text, its number in the current chunk; 0 if it has none */
    union {
        guint64 bits;
        gint64 integer;
        double real;
        const char *text;
    };
} WeftXmlValue;

#define WEFT_XML_NUMBER_TEXT_SIZE 32

static inline WeftXmlValue
weft_xml_value_of(WeftXmlKind kind, gint64 integer)
{
    return (WeftXmlValue){kind, .integer = integer};
}

static inline WeftXmlValue
weft_xml_null(void)
{
    return weft_xml_value_of(WEFT_XML_NULL, 0);
}

static inline WeftXmlValue
weft_xml_double(double real)
{
    return (WeftXmlValue){WEFT_XML_DOUBLE, .real = real};
}

static inline WeftXmlValue
weft_xml_text(WeftXmlKind kind, const char *text)
{
    return (WeftXmlValue){kind, .text = text};
}

static inline gboolean
weft_xml_is_integer(WeftXmlValue value)
{
    return value.kind == WEFT_XML_INT || value.kind == WEFT_XML_LONG;
}

static inline gboolean
weft_xml_is_number(WeftXmlValue value)
{
    return weft_xml_is_integer(value) || value.kind == WEFT_XML_DOUBLE;
}

/* A number as a number of @kind: a long keeps its low bits, and a double is cut and saturates. */
WeftXmlValue weft_xml_convert_number(WeftXmlValue number, WeftXmlKind kind);

/* Integers are decimal, with an optional sign and no blanks. */
gboolean weft_xml_parse_number(const char *text, WeftXmlKind kind, WeftXmlValue *number);

/* Whether @text is exactly how some integer is printed, so that the two name the same attribute. */
gboolean weft_xml_is_integer_text(const char *text, gint64 *integer);

/* The text of null or of a number. */
const char *weft_xml_format(WeftXmlValue value, char buffer[WEFT_XML_NUMBER_TEXT_SIZE]);

/* The fewest digits that read back as @real, which is finite and positive. Returns the power of ten of the first. */
int weft_xml_find_digits(double real, char digits[WEFT_XML_NUMBER_TEXT_SIZE]);

/* Orders UTF-8 texts by their UTF-16 code units, as Java and JavaScript do. */
int weft_xml_compare_texts(const char *a, const char *b);
