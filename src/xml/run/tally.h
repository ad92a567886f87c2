/* tally.h: what a run counts, as it is kept in the records of its results. */
#pragma once

#include "attribute.h"
#include "xml-file.h"

#define WEFT_XML_MAX_ATTRIBUTES 2000000
#define WEFT_XML_MAX_SCENARIOS 100000
#define WEFT_XML_MAX_FUTURES 1000000
#define WEFT_XML_MAX_STRINGS_MIB 256
#define WEFT_XML_MAX_STACK_DEPTH 100000
#define WEFT_XML_SCRATCH_KIB 256

/* A pattern that no sieve helps may try this many scenarios, and this many more for each event. */
#define WEFT_XML_FREE_OFFERS 50000000
#define WEFT_XML_OFFERS_PER_EVENT 500

typedef enum {
    WEFT_XML_RECORD_TALLIES, /* a WeftXmlTally for each site */
    WEFT_XML_RECORD_FAULTS,
} WeftXmlRecord;

/*     site          hits                    misses
 *     handler       events handled
 *     transition    times taken
 *     test          times that it held
 *     field         reads                   those that gave null
 *     read          reads                   those of an attribute that had never been written
 *     if            times tried             those that it did not hold
 *     write         values                  those that were null
 *     erase         nulls                   those for an attribute that had never had a value
 *     state         scenarios left in it
 *     machine       scenarios finished */
typedef struct {
    guint64 hits;
    guint64 misses;
    WeftAttribute unwritten; /* the last that an erase missed; or a read, unless it was written later */
    guint32 first_fault;     /* counted from 1 */
} WeftXmlTally;

typedef enum {
    WEFT_XML_FAULT_TYPE_CHANGED,
    WEFT_XML_FAULT_NOT_A_NUMBER,
    WEFT_XML_FAULT_NOT_A_STACK,
    WEFT_XML_FAULT_STACK_TOO_DEEP,
    WEFT_XML_FAULT_BAD_INCREMENT,
    WEFT_XML_FAULT_TIME_IN_PAST,
    WEFT_XML_FAULT_TIME_TOO_FAR,
    WEFT_XML_FAULT_ORDERED_AS_TEXT,
    WEFT_XML_FAULT_DELETE_KEEPS_CHILDREN,
    WEFT_XML_FAULT_SCRIPT_FAILED,
    WEFT_XML_FAULT_TEXT_TOO_LONG,

    /* These end the run. */
    WEFT_XML_REFUSAL_ATTRIBUTES,
    WEFT_XML_REFUSAL_SCENARIOS,
    WEFT_XML_REFUSAL_FUTURES,
    WEFT_XML_REFUSAL_STRINGS,
    WEFT_XML_REFUSAL_SCANS,
} WeftXmlFaultKind;

typedef struct {
    guint32 kind;
    guint32 site;
    guint64 count;
    gint64 first_ns;
    WeftAttribute attribute; /* of the first, or the root for none */
    guint32 next;            /* at this site, counted from 1 */
} WeftXmlFault;

/* A translated phrase. */
char *weft_xml_fault_kind_dup_text(WeftXmlFaultKind kind);
