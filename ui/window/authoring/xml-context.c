#include "xml-context.h"

#define SPACE " \t\r\n"
#define NAME_END SPACE "<>/=\"'"

typedef struct {
    WeftXmlContext *context;
    const char *text;
    const char *place;
    const char *at;
    const WeftTag *open;
} Scan;

static void
tag_free(gpointer data)
{
    WeftTag *tag = data;

    g_free(tag->name);
    g_hash_table_unref(tag->attributes);
    g_free(tag);
}

const char *
weft_tag_get(const WeftTag *self, const char *attribute)
{
    return g_hash_table_lookup(self->attributes, attribute);
}

/* Moves past @length bytes, which are @spot. Returns whether the place is among them or at either end. */
static gboolean
pass(Scan *self, gsize length, WeftXmlSpot spot, const WeftTag *tag)
{
    const char *start = self->at;

    self->at += length;
    if (self->place < start || self->place > self->at)
        return FALSE;
    self->context->spot = spot;
    self->context->tag = tag;
    self->context->start = (gsize)(start - self->text);
    return TRUE;
}

static void
skip_past(Scan *self, const char *end)
{
    const char *found = strstr(self->at, end);

    self->at += found != NULL ? (gsize)(found - self->at) + strlen(end) : strlen(self->at);
}

/* A value that is still open ends with its line, and so spoils nothing after it. */
static void
scan_value(Scan *self, WeftTag *tag, const char *name)
{
    char quote = *self->at++;
    const char *start = self->at;
    gsize length = strcspn(start, (char[]){quote, '<', '\0'});

    if (start[length] != quote)
        length = strcspn(start, "<\r\n");
    g_hash_table_insert(tag->attributes, g_strdup(name), g_strndup(start, length));
    if (pass(self, length, WEFT_IN_VALUE, tag)) {
        g_free(self->context->attribute);
        self->context->attribute = g_strdup(name);
    }
    self->at += *self->at == quote;
}

static void
scan_attribute(Scan *self, WeftTag *tag)
{
    gsize gap = strspn(self->at, SPACE);

    if (gap > 0 && self->place > self->at && pass(self, gap, WEFT_IN_ATTRIBUTE_NAME, tag))
        self->context->start = (gsize)(self->place - self->text);
    self->at += strspn(self->at, SPACE);

    g_autofree char *name = g_strndup(self->at, strcspn(self->at, NAME_END));

    if (*name != '\0')
        pass(self, strlen(name), WEFT_IN_ATTRIBUTE_NAME, tag);
    if (self->at[strspn(self->at, SPACE)] == '=') {
        self->at += strspn(self->at, SPACE) + 1;
        self->at += strspn(self->at, SPACE);
    }
    if (*self->at == '"' || *self->at == '\'')
        scan_value(self, tag, name);
}

static void
scan_start_tag(Scan *self)
{
    WeftTag *tag = g_new(WeftTag, 1);

    *tag = (WeftTag){g_strndup(self->at, strcspn(self->at, NAME_END)),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), self->open};
    g_ptr_array_add(self->context->tags, tag);
    pass(self, strlen(tag->name), WEFT_IN_ELEMENT_NAME, self->open);
    while (strchr("<>/", *self->at) == NULL)
        scan_attribute(self, tag);
    if (*self->at == '>')
        self->open = tag;
    self->at += *self->at == '/';
    self->at += *self->at == '>';
}

static void
scan_end_tag(Scan *self)
{
    g_autofree char *name = g_strndup(self->at, strcspn(self->at, NAME_END));
    const WeftTag *tag = self->open;

    pass(self, strlen(name), WEFT_IN_END_TAG, self->open);
    while (tag != NULL && !g_str_equal(tag->name, name))
        tag = tag->parent;
    if (tag != NULL)
        self->open = tag->parent;
    self->at += *self->at == '>';
}

static void
scan_markup(Scan *self)
{
    if (g_str_has_prefix(self->at, "!--")) {
        skip_past(self, "-->");
    } else if (*self->at == '!' || *self->at == '?') {
        skip_past(self, ">");
    } else if (*self->at == '/') {
        self->at++;
        scan_end_tag(self);
    } else {
        scan_start_tag(self);
    }
}

WeftXmlContext *
weft_xml_context_new(const char *text, gsize offset)
{
    WeftXmlContext *self = g_new0(WeftXmlContext, 1);
    Scan scan = {self, text, text + offset, text};

    self->tags = g_ptr_array_new_with_free_func(tag_free);
    for (;;) {
        gsize length = strcspn(scan.at, "<");

        /* An unfinished tag may end just where this begins. */
        if (self->spot != WEFT_IN_NOTHING)
            scan.at += length;
        else if (pass(&scan, length, WEFT_IN_CONTENT, scan.open))
            self->start = offset;
        if (*scan.at == '\0')
            return self;
        scan.at++;
        scan_markup(&scan);
    }
}

void
weft_xml_context_free(WeftXmlContext *self)
{
    g_ptr_array_unref(self->tags);
    g_free(self->attribute);
    g_free(self);
}
