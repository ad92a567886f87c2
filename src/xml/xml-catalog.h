/* xml-catalog.h: puts the analyses and views of XML files on offer beside the built-in ones. */
#pragma once

#include "catalog.h"
#include "xml-file.h"

typedef struct {
    WeftXmlFile *file; /* with no errors */
    gboolean is_shipped;
    gboolean suits_any_trace;
} WeftXmlOffer;

/* Of two things with one id, that of the later offer is used. Adds to @diagnostics, unless that is NULL, what only
 * shows among all files: ids that are built in, and references to analyses that are nowhere. */
WeftCatalog *weft_xml_catalog_new(const WeftXmlOffer *offers, guint n_offers, GPtrArray *diagnostics);

/* Adds the analyses that the analyses and views of @file need in order to be reported on. */
void weft_xml_catalog_add_analyses(const WeftCatalog *catalog, const WeftXmlFile *file, GPtrArray *analyses);

/* Adds to @diagnostics what the analyses and views of @file met in @experiment, which was loaded with those. */
void weft_xml_catalog_report(const WeftExperiment *experiment, const WeftXmlFile *file, GPtrArray *diagnostics);

/* The name of the file that @output comes from, or NULL. */
const char *weft_xml_output_get_file_name(const WeftOutput *output);

/* Whether @timeline or @chart, which may be NULL, is a view of an XML file with no value to show at any time. */
gboolean weft_xml_view_is_blank(const WeftTimeline *timeline, const WeftChart *chart);
