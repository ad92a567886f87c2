/* element.h: a parsed element, with the place of each of its parts. */
#pragma once

#include "xml-diagnostic.h"

typedef struct {
    const char *name;
    const char *value;
    WeftXmlPlace place;
} WeftXmlAttribute;

typedef struct WeftXmlElement WeftXmlElement;

struct WeftXmlElement {
    const char *name;
    WeftXmlPlace place;
    WeftXmlAttribute *attributes; /* those in no namespace */
    guint n_attributes;
    gboolean has_text;
    WeftXmlElement *first_child;
    WeftXmlElement *next;
};

/* These take NULL for an element that is not there, so that loading can go on after an error. */

const char *weft_xml_element_get(const WeftXmlElement *self, const char *attribute);
const char *weft_xml_element_get_or(const WeftXmlElement *self, const char *attribute, const char *fallback);

/* NULL if it is absent or empty. */
const char *weft_xml_element_get_filled(const WeftXmlElement *self, const char *attribute);
gboolean weft_xml_element_get_flag(const WeftXmlElement *self, const char *attribute, gboolean fallback);

/* Of the attribute, or of the element if it has none such. */
WeftXmlPlace weft_xml_element_locate(const WeftXmlElement *self, const char *attribute);

const WeftXmlElement *weft_xml_element_find(const WeftXmlElement *self, const char *name);
const WeftXmlElement *weft_xml_element_find_next(const WeftXmlElement *self);
guint weft_xml_element_count(const WeftXmlElement *self, const char *name);

static inline gboolean
weft_xml_element_is(const WeftXmlElement *self, const char *name)
{
    return g_str_equal(self->name, name);
}

#define WEFT_XML_FOR_EACH(child, parent, name)                                                                         \
    for (const WeftXmlElement *(child) = weft_xml_element_find(parent, name); (child) != NULL;                         \
         (child) = weft_xml_element_find_next(child))
