/* xml-context.h: where a place in unfinished XML is. It forgives anything, since the text is being typed. */
#pragma once

#include <glib.h>

typedef struct WeftTag WeftTag;

struct WeftTag {
    char *name;
    GHashTable *attributes; /* name to value */
    const WeftTag *parent;  /* or NULL */
};

typedef enum {
    WEFT_IN_NOTHING, /* a comment, or the like */
    WEFT_IN_CONTENT,
    WEFT_IN_ELEMENT_NAME,
    WEFT_IN_END_TAG,
    WEFT_IN_ATTRIBUTE_NAME,
    WEFT_IN_VALUE,
} WeftXmlSpot;

typedef struct {
    GPtrArray *tags; /* every start tag of the text */
    WeftXmlSpot spot;
    const WeftTag *tag; /* whose attributes the place is among; else the element that it is in, or NULL */
    char *attribute;    /* whose value it is in */
    gsize start;        /* of the name or value that it is in */
} WeftXmlContext;

/* @offset counts bytes. */
WeftXmlContext *weft_xml_context_new(const char *text, gsize offset);
void weft_xml_context_free(WeftXmlContext *self);

/* NULL if it has no such attribute. */
const char *weft_tag_get(const WeftTag *self, const char *attribute);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftXmlContext, weft_xml_context_free)
