/* packet-pass.h: reads the packets of all hosts, and matches them. Two analyses extend it. */
#pragma once

#include "analysis.h"
#include "external-sort.h"
#include "tcp-matcher.h"

typedef struct WeftPacketPass WeftPacketPass;

typedef struct {
    gboolean wants_only_tcp;

    /* Matches come in no useful order. This adds what it wants of them to the pass's sort, */
    void (*sort_match)(WeftPacketPass *self, const WeftMatch *match);

    /* and this gets that back in order. */
    void (*write_record)(WeftPacketPass *self, const WeftSortRecord *record);

    /* After the last match, while the sort still takes more. May be NULL. */
    void (*end_matching)(WeftPacketPass *self);
} WeftPacketPassClass;

/* The first member of an analysis's own structure. */
struct WeftPacketPass {
    WeftPass base;
    const WeftPacketPassClass *class;
    WeftResultsWriter *out;
    WeftExternalSort *sort;
    GArray *host_ids;  /* of guint32 in the results' strings, by a sighting's host */
    GArray *addresses; /* of WeftAddress, by a flow's numbers */

    WeftMatchSink sink;
    WeftTcpMatcher *matcher; /* NULL once it is done */
    GPtrArray *traces;
    GHashTable *address_numbers;
    GHashTable *looping; /* packets with no TCP header that are on their way through a loopback interface */
};

/* @size is that of the whole structure, the rest of which is zeroed. */
WeftPacketPass *weft_packet_pass_new(const WeftPacketPassClass *class, gsize size, const WeftPassSetup *setup);

/* Its index in the pass's host ids, to which it is added if it is new. */
guint16 weft_packet_pass_number_host(WeftPacketPass *self, const char *host_id);

/* For a WeftAnalysis. */
void weft_packet_pass_free(WeftPass *pass);
void weft_packet_pass_begin_trace(WeftPass *pass, const WeftFedTrace *fed);
gboolean weft_packet_pass_feed(WeftPass *pass, const WeftFedTrace *fed, guint index, guint first, guint end,
                               GError **error);
gboolean weft_packet_pass_digest(WeftPass *pass, gboolean *is_done, GError **error);
