/* decode.h: brings a file, however it was saved, to the one form that the parser sees. */
#pragma once

#include "load.h"

/* UTF-8 with "\n" line ends, no byte order mark, and blanks in place of the XML declaration. NULL after an error. */
GString *weft_xml_decode(WeftXmlLoad *load, const char *bytes, gsize size);

/* Turns offsets in decoded text into places. Asking in rising order costs one pass in all. */
typedef struct {
    const GString *text;
    gsize offset;
    WeftXmlPlace place;
} WeftXmlLocator;

WeftXmlPlace weft_xml_locator_find(WeftXmlLocator *self, gsize offset);
