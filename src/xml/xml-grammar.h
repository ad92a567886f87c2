/* xml-grammar.h: which elements and attributes go where. The checks, the XSD and completion all follow this table. */
#pragma once

#include <glib.h>

#define WEFT_XML_MANY G_MAXUINT

/* What an attribute holds. From WEFT_XML_HOLDS_EVENT on it is a name, which an editor can complete. */
typedef enum {
    WEFT_XML_HOLDS_TEXT,
    WEFT_XML_HOLDS_INTEGER,
    WEFT_XML_HOLDS_BOOLEAN,
    WEFT_XML_HOLDS_CHOICE,
    WEFT_XML_HOLDS_BY_TYPE, /* a field with type="eventField", a location with type="location", else text */
    WEFT_XML_HOLDS_EVENT,
    WEFT_XML_HOLDS_FIELD,
    WEFT_XML_HOLDS_TRACE_TYPE,
    WEFT_XML_HOLDS_ANALYSIS,
    WEFT_XML_HOLDS_MAPPING,
    WEFT_XML_HOLDS_TESTS, /* this and the next two: several, joined by ":" */
    WEFT_XML_HOLDS_ACTIONS,
    WEFT_XML_HOLDS_FSMS,
    WEFT_XML_HOLDS_STATE,
} WeftXmlHolds;

typedef enum {
    WEFT_XML_OPTIONAL,
    WEFT_XML_REQUIRED,
    WEFT_XML_INERT, /* accepted, but has no effect: not worth offering */
} WeftXmlUse;

typedef struct {
    const char *name;
    WeftXmlUse use;
    WeftXmlHolds holds;
    const char *const *choices; /* NULL-terminated, or NULL */
} WeftXmlAttributeRule;

typedef struct WeftXmlRule WeftXmlRule;

typedef struct {
    const char *name;
    const WeftXmlRule *rule;
    WeftXmlUse use;
    guint max;
} WeftXmlChildRule;

/* Both lists end with an item that has no name. Children may come in any order. */
struct WeftXmlRule {
    const char *type_name;
    const char *summary; /* not yet translated */
    const WeftXmlAttributeRule *attributes;
    const WeftXmlChildRule *children;
    gboolean takes_any_attribute;
};

/* The rule of the document itself, whose one child is `tmfxml`. */
const WeftXmlRule *weft_xml_grammar_get_document(void);

const WeftXmlChildRule *weft_xml_rule_find_child(const WeftXmlRule *self, const char *name);
const WeftXmlAttributeRule *weft_xml_rule_find_attribute(const WeftXmlRule *self, const char *name);

/* Every rule below the document's, once each. The array lends them. */
GPtrArray *weft_xml_grammar_list_rules(void);
