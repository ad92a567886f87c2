#include "parse.h"

#include "decode.h"

#include <glib/gi18n-lib.h>
#include <libxml/entities.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>

#define MAX_DEPTH 200
#define MAX_ENTITY_DEPTH 8
#define MAX_EXPANDED_BYTES (4u << 20)
#define MAX_QUOTES_IN_TAG 4096
#define SAX_ATTRIBUTE_SIZE 5 /* name, prefix, namespace, value, end of value */

/* Only these callbacks are set, so libxml2 has no way to load anything. */
typedef struct {
    WeftXmlLoad *load;
    const GString *text;
    WeftXmlLocator locator;
    xmlParserCtxt *context;
    xmlDoc *entities;
    gsize expanded_bytes;
    gboolean has_failed;

    WeftXmlElement document;
    WeftXmlElement *open[MAX_DEPTH + 1];
    WeftXmlElement *last_child[MAX_DEPTH + 1];
    guint depth;
} Parser;

/* For what libxml2 reads inside an entity, this is the place of the reference. */
static gsize
get_offset(const Parser *self)
{
    const xmlParserInput *input = self->context->inputTab[0];

    return MIN(input->consumed + (gsize)(input->cur - input->base), self->text->len);
}

static gsize
find_tag_start(const Parser *self)
{
    const char *start = memrchr(self->text->str, '<', get_offset(self));

    return start != NULL ? (gsize)(start - self->text->str) : 0;
}

static void
refuse(Parser *self, const char *message)
{
    if (self->has_failed)
        return;
    weft_xml_load_error(self->load, weft_xml_locator_find(&self->locator, find_tag_start(self)), "%s", message);
    self->has_failed = TRUE;
    xmlStopParser(self->context);
}

/* What follows the first slip in well-formedness is mostly its echo. */
static void
on_error(void *data, xmlError *error)
{
    Parser *self = data;

    if (self->has_failed || error->level < XML_ERR_ERROR || error->domain == XML_FROM_NAMESPACE)
        return;
    if (error->code == XML_ERR_ENTITY_LOOP) {
        weft_xml_load_error(self->load, weft_xml_locator_find(&self->locator, get_offset(self)),
                            _("entities expand to too much text"));
    } else {
        g_autofree char *message = g_strchomp(g_strdup(error->message != NULL ? error->message : ""));

        weft_xml_load_error(self->load, weft_xml_locator_find(&self->locator, get_offset(self)),
                            _("not well-formed XML: %s"), g_strdelimit(message, "\n", ' '));
    }
    self->has_failed = TRUE;
}

static void
on_doctype(void *data, G_GNUC_UNUSED const xmlChar *name, const xmlChar *public_id, const xmlChar *system_id)
{
    if (public_id != NULL || system_id != NULL)
        refuse(data, _("external DTDs are not allowed: an analysis cannot read other files"));
}

static void
on_entity_declared(void *data, const xmlChar *name, int type, G_GNUC_UNUSED const xmlChar *public_id,
                   G_GNUC_UNUSED const xmlChar *system_id, xmlChar *content)
{
    Parser *self = data;

    if (content == NULL)
        refuse(self, _("external entities are not allowed: an analysis cannot read other files"));
    else if (type != XML_INTERNAL_GENERAL_ENTITY || xmlStrchr(content, '<') != NULL)
        refuse(self, _("an entity may only stand for plain text"));
    else if (xmlGetDocEntity(self->entities, name) == NULL)
        xmlAddDocEntity(self->entities, name, type, NULL, NULL, content);
}

static void
on_attribute_declared(void *data, G_GNUC_UNUSED const xmlChar *element, G_GNUC_UNUSED const xmlChar *name,
                      G_GNUC_UNUSED int type, G_GNUC_UNUSED int use, const xmlChar *fallback, xmlEnumeration *choices)
{
    xmlFreeEnumeration(choices);
    if (fallback != NULL)
        refuse(data, _("a DTD may not give attributes default values"));
}

static xmlEntity *
on_entity_wanted(void *data, const xmlChar *name)
{
    Parser *self = data;
    xmlEntity *entity = self->has_failed ? NULL : xmlGetDocEntity(self->entities, name);

    if (entity != NULL && (self->expanded_bytes += (gsize)entity->length + 16) > MAX_EXPANDED_BYTES) {
        refuse(self, _("entities expand to too much text"));
        return NULL;
    }
    return entity;
}

/* libxml2 leaves references in a value, and writes a plain ampersand as "&#38;". */
static void
expand(Parser *self, const char *text, const char *end, guint depth, GString *out)
{
    if (depth > MAX_ENTITY_DEPTH)
        refuse(self, _("entities are nested too deeply"));
    while (text < end && !self->has_failed) {
        const char *semicolon = *text == '&' ? memchr(text, ';', (gsize)(end - text)) : NULL;

        if (semicolon == NULL) {
            g_string_append_c(out, *text++);
            continue;
        }

        g_autofree char *name = g_strndup(text + 1, (gsize)(semicolon - text - 1));
        const xmlEntity *entity = g_str_equal(name, "#38") ? NULL : on_entity_wanted(self, (const xmlChar *)name);

        if (entity != NULL)
            expand(self, (const char *)entity->content, (const char *)entity->content + entity->length, depth + 1, out);
        else
            g_string_append_c(out, '&');
        text = semicolon + 1;
    }
}

/* Steps over the attributes of a well-formed tag up to the next that is not a namespace declaration. */
static WeftXmlPlace
locate_next_attribute(Parser *self, const char **cursor)
{
    for (;;) {
        const char *name = *cursor + strspn(*cursor, " \t\n");
        const char *quote = strpbrk(name, "\"'");
        const char *end = quote != NULL ? strchr(quote + 1, *quote) : NULL;

        if (end != NULL)
            *cursor = end + 1;
        if (end == NULL || !g_str_has_prefix(name, "xmlns"))
            return weft_xml_locator_find(&self->locator, (gsize)(name - self->text->str));
    }
}

static void
read_attributes(Parser *self, WeftXmlElement *element, const char *tag, const xmlChar **attributes, guint count)
{
    g_autoptr(GString) value = g_string_new(NULL);
    const char *cursor = tag + strcspn(tag, " \t\n");
    WeftArena *arena = self->load->arena;

    element->attributes = weft_arena_new0(arena, WeftXmlAttribute, count);
    for (guint i = 0; i < count && !self->has_failed; i++, attributes += SAX_ATTRIBUTE_SIZE) {
        WeftXmlPlace place = locate_next_attribute(self, &cursor);
        const char *name = weft_arena_strdup(arena, (const char *)attributes[0]);

        /* A refusal frees the buffer that the value is in. */
        g_autofree char *raw = g_strndup((const char *)attributes[3], (gsize)(attributes[4] - attributes[3]));

        if (attributes[1] != NULL || strchr(name, ':') != NULL)
            continue;
        expand(self, raw, raw + strlen(raw), 0, g_string_truncate(value, 0));
        element->attributes[element->n_attributes++] =
            (WeftXmlAttribute){name, weft_arena_strdup(arena, value->str), place};
    }
}

static void
on_start(void *data, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix, const xmlChar *uri,
         G_GNUC_UNUSED int n_namespaces, G_GNUC_UNUSED const xmlChar **namespaces, int n_attributes,
         G_GNUC_UNUSED int n_defaulted, const xmlChar **attributes)
{
    Parser *self = data;

    if (uri != NULL && g_str_has_suffix((const char *)uri, "/XInclude"))
        refuse(self, _("XInclude is not allowed: an analysis cannot read other files"));
    if (self->depth == MAX_DEPTH)
        refuse(self, _("elements are nested too deeply"));
    if (self->has_failed)
        return;

    WeftXmlElement *element = weft_arena_new0(self->load->arena, WeftXmlElement, 1);
    WeftXmlElement *previous = self->last_child[self->depth];
    gsize start = find_tag_start(self);

    element->name = weft_arena_strdup(self->load->arena, (const char *)name);
    element->place = weft_xml_locator_find(&self->locator, start);
    read_attributes(self, element, self->text->str + start, attributes, (guint)n_attributes);
    *(previous != NULL ? &previous->next : &self->open[self->depth]->first_child) = element;
    self->last_child[self->depth++] = element;
    self->open[self->depth] = element;
    self->last_child[self->depth] = NULL;
}

static void
on_end(void *data, G_GNUC_UNUSED const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
       G_GNUC_UNUSED const xmlChar *uri)
{
    Parser *self = data;

    if (!self->has_failed)
        self->depth--;
}

static void
on_text(void *data, const xmlChar *text, int length)
{
    Parser *self = data;

    for (int i = 0; i < length; i++)
        self->open[self->depth]->has_text |= !g_ascii_isspace(text[i]);
}

/* libxml2 compares each attribute of a tag with all before it. */
static gboolean
check_tag_sizes(Parser *self)
{
    gsize tag = 0;
    guint n_quotes = 0;

    for (gsize i = 0; i < self->text->len && n_quotes <= MAX_QUOTES_IN_TAG; i++) {
        if (self->text->str[i] == '<') {
            tag = i;
            n_quotes = 0;
        }
        n_quotes += (self->text->str[i] == '"' || self->text->str[i] == '\'') && self->text->str[tag + 1] != '!';
    }
    if (n_quotes > MAX_QUOTES_IN_TAG)
        weft_xml_load_error(self->load, weft_xml_locator_find(&self->locator, tag),
                            _("this element has too many attributes"));
    return n_quotes <= MAX_QUOTES_IN_TAG;
}

static gpointer
initialize_library(G_GNUC_UNUSED gpointer unused)
{
    xmlInitParser();
    return NULL;
}

const WeftXmlElement *
weft_xml_parse(WeftXmlLoad *load, const GString *text)
{
    static GOnce once = G_ONCE_INIT;
    Parser self = {.load = load, .text = text, .locator = {text}, .open = {&self.document}};

    g_once(&once, initialize_library, NULL);
    if (!check_tag_sizes(&self))
        return NULL;
    if (text->str[strspn(text->str, " \t\n")] == '\0') {
        weft_xml_load_error(load, (WeftXmlPlace){1, 1}, _("the file is empty"));
        return NULL;
    }
    self.entities = xmlNewDoc(NULL);
    xmlCreateIntSubset(self.entities, (const xmlChar *)"tmfxml", NULL, NULL);
    self.context = xmlCreateMemoryParserCtxt(text->str, (int)text->len);
    xmlCtxtUseOptions(self.context, XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
    self.context->userData = &self;
    *self.context->sax = (xmlSAXHandler){
        .initialized = XML_SAX2_MAGIC,
        .internalSubset = on_doctype,
        .entityDecl = on_entity_declared,
        .attributeDecl = on_attribute_declared,
        .getEntity = on_entity_wanted,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .serror = (xmlStructuredErrorFunc)on_error, /* the error is const from libxml2 2.12 on */
    };
    xmlParseDocument(self.context);
    if (!self.context->wellFormed || self.document.first_child == NULL)
        refuse(&self, _("not well-formed XML"));
    xmlFreeDoc(self.context->myDoc);
    xmlFreeParserCtxt(self.context);
    xmlFreeDoc(self.entities);
    return self.has_failed ? NULL : self.document.first_child;
}
