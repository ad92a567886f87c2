/* report.h: what the two halves of a report share. */
#pragma once

#include "run/binding.h"
#include "run/tally.h"
#include "xml-report.h"

typedef struct {
    const WeftXmlAnalysis *analysis;
    const WeftResults *results;  /* or NULL */
    const WeftXmlTally *tallies; /* by site, or NULL */
    GPtrArray *diagnostics;
} WeftXmlReporter;

#define weft_xml_say(self, severity, place, ...)                                                                       \
    weft_xml_diagnostics_add((self)->diagnostics, severity, (self)->analysis->file_name, place, __VA_ARGS__)

/* For messages, since xgettext cannot read G_GUINT64_FORMAT. */
typedef unsigned long long WeftXmlCount;

/* Events and fields that the traces lack. */
void weft_xml_report_lacks(const WeftXmlReporter *self, const WeftXmlInput *inputs, guint n_inputs);
