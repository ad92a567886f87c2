/* script.h: the part of JavaScript that `script` values may use. It has no loops and no way to reach outside. */
#pragma once

#include "arena.h"
#include "value.h"

#define WEFT_XML_SCRIPT_MAX_VARIABLES 64

typedef struct WeftXmlScript WeftXmlScript;

/* Fixed room for the texts that one evaluation makes. Setting @used to 0 forgets them. */
typedef struct {
    char *bytes;
    gsize size;
    gsize used;
} WeftXmlScratch;

/* Aligned to eight bytes; NULL if there is no room. */
static inline gpointer
weft_xml_scratch_alloc(WeftXmlScratch *self, gsize size)
{
    size = (size + 7) & ~(gsize)7;
    if (size > self->size - self->used)
        return NULL;
    self->used += size;
    return self->bytes + self->used - size;
}

typedef enum {
    WEFT_XML_SCRIPT_OK,
    WEFT_XML_SCRIPT_BAD_OPERAND, /* where JavaScript would throw, as on a method of null */
    WEFT_XML_SCRIPT_NO_ROOM,
} WeftXmlScriptStatus;

/* The script lives in @arena. An error names the construct and its place in @source. */
const WeftXmlScript *weft_xml_script_compile(WeftArena *arena, const char *source, const char *const *input_names,
                                             guint n_inputs, GError **error);

/* No input is a WEFT_XML_STRING. A text in @result is in @scratch. A number that the script worked out is a double,
 * unless it is whole and @keeps_integers. */
WeftXmlScriptStatus weft_xml_script_run(const WeftXmlScript *self, const WeftXmlValue *inputs, gboolean keeps_integers,
                                        WeftXmlScratch *scratch, WeftXmlValue *result);
