/* xml-needs.h: the events that an XML analysis names, as a tracer can enable them. */
#pragma once

#include "catalog.h"
#include "xml-file.h"

/* The lists last as long as @catalog. They may match more events than the analysis reads. */
WeftEventNeeds weft_xml_find_event_needs(const WeftXmlAnalysis *xml, WeftCatalog *catalog);
