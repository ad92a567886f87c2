/* xml-diagnostic.h: something to say about a place in an analysis file. */
#pragma once

#include <glib.h>

/* Both count from 1, the column in characters. A line of 0 stands for the whole file. */
typedef struct {
    guint line;
    guint column;
} WeftXmlPlace;

typedef enum {
    WEFT_XML_NOTE,
    WEFT_XML_WARNING,
    WEFT_XML_ERROR,
} WeftXmlSeverity;

typedef struct {
    WeftXmlSeverity severity;
    char *file;
    WeftXmlPlace place;
    char *message; /* translated and printable */
} WeftXmlDiagnostic;

/* An empty list that owns its WeftXmlDiagnostic items. */
GPtrArray *weft_xml_diagnostics_new(void);
void weft_xml_diagnostics_add(GPtrArray *list, WeftXmlSeverity severity, const char *file, WeftXmlPlace place,
                              const char *format, ...) G_GNUC_PRINTF(5, 6);

/* By place; those at one place keep their order. */
void weft_xml_diagnostics_sort(GPtrArray *list);
guint weft_xml_diagnostics_count(const GPtrArray *list, WeftXmlSeverity severity);

/* "file:line:column: error: message" */
char *weft_xml_diagnostic_dup_text(const WeftXmlDiagnostic *self);
