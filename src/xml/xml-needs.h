/* xml-needs.h: the events that an XML analysis names, as a tracer can enable them. */
#pragma once

#include "catalog.h"
#include "xml-file.h"

/* Whether only Weft writes such an event, into an excerpt. No tracer can be asked for it. */
static inline gboolean
weft_event_name_is_of_excerpt(const char *name)
{
    return g_str_has_prefix(name, "weft:cut_");
}

/* The lists last as long as @catalog. They may match more events than the analysis reads. */
WeftEventNeeds weft_xml_find_event_needs(const WeftXmlAnalysis *xml, WeftCatalog *catalog);
