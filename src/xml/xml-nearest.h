/* xml-nearest.h: finds the name that a misspelt one was meant to be. */
#pragma once

#include <glib.h>

/* Start one as {.wanted = name}. It borrows every name. */
typedef struct {
    const char *wanted;
    const char *best; /* NULL while nothing is near enough */
    guint distance;
} WeftXmlNearest;

void weft_xml_nearest_offer(WeftXmlNearest *self, const char *name);

/* "; did you mean “best”?", or the empty string. */
char *weft_xml_nearest_dup_hint(const WeftXmlNearest *self);
