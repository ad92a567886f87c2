#include "element.h"

static const WeftXmlAttribute *
find_attribute(const WeftXmlElement *self, const char *name)
{
    for (guint i = 0; self != NULL && i < self->n_attributes; i++) {
        if (g_str_equal(self->attributes[i].name, name))
            return &self->attributes[i];
    }
    return NULL;
}

const char *
weft_xml_element_get_or(const WeftXmlElement *self, const char *attribute, const char *fallback)
{
    const WeftXmlAttribute *found = find_attribute(self, attribute);

    return found != NULL ? found->value : fallback;
}

const char *
weft_xml_element_get(const WeftXmlElement *self, const char *attribute)
{
    return weft_xml_element_get_or(self, attribute, NULL);
}

const char *
weft_xml_element_get_filled(const WeftXmlElement *self, const char *attribute)
{
    const char *value = weft_xml_element_get_or(self, attribute, "");

    return value[0] != '\0' ? value : NULL;
}

gboolean
weft_xml_element_get_flag(const WeftXmlElement *self, const char *attribute, gboolean fallback)
{
    const char *value = weft_xml_element_get_filled(self, attribute);

    return value != NULL ? g_ascii_strcasecmp(value, "true") == 0 : fallback;
}

WeftXmlPlace
weft_xml_element_locate(const WeftXmlElement *self, const char *attribute)
{
    const WeftXmlAttribute *found = find_attribute(self, attribute);

    return found != NULL ? found->place : self != NULL ? self->place : (WeftXmlPlace){0};
}

static const WeftXmlElement *
find_from(const WeftXmlElement *element, const char *name)
{
    while (element != NULL && !weft_xml_element_is(element, name))
        element = element->next;
    return element;
}

const WeftXmlElement *
weft_xml_element_find(const WeftXmlElement *self, const char *name)
{
    return self != NULL ? find_from(self->first_child, name) : NULL;
}

const WeftXmlElement *
weft_xml_element_find_next(const WeftXmlElement *self)
{
    return self != NULL ? find_from(self->next, self->name) : NULL;
}

guint
weft_xml_element_count(const WeftXmlElement *self, const char *name)
{
    guint count = 0;

    WEFT_XML_FOR_EACH (child, self, name)
        count++;
    return count;
}
