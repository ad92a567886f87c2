#include "span-vocabulary.h"

#include <glib.h>

#define PREFIX "SPAN_KIND_"

const char *const weft_span_kinds[WEFT_N_SPAN_KINDS] = {"", "internal", "server", "client", "producer", "consumer"};

WeftSpanKind
weft_span_kind_parse(const char *text)
{
    const char *name = g_str_has_prefix(text, PREFIX) ? text + strlen(PREFIX) : text;

    for (WeftSpanKind kind = WEFT_SPAN_INTERNAL; kind < WEFT_N_SPAN_KINDS; kind++) {
        if (g_ascii_strcasecmp(name, weft_span_kinds[kind]) == 0 ||
            (g_ascii_isdigit(*text) && g_ascii_strtod(text, NULL) == kind))
            return kind;
    }
    return WEFT_SPAN_UNSPECIFIED;
}
