/* ctf-packets.h: finds the packets of a stream file from their own headers. */
#pragma once

#include "ctf-decoder.h"
#include "input-file.h"

#define WEFT_CTF_PACKET_MAGIC 0xc1fc1fc1u

/* After this many warnings about damage in one file or stream, the rest are only counted. */
#define WEFT_CTF_MAX_WARNINGS 5

typedef struct {
    const WeftInputFile *file;
    const guint8 *data;
    guint64 content_bits; /* as far as the file has them */
    gint64 start_ns;
    gint64 end_ns; /* no earlier than @start_ns */
    guint64 n_discarded;
    guint64 sequence;
    gint32 cpu;
    guint8 discarded_bits; /* the widths of the two counters; 0 where there is none */
    guint8 sequence_bits;
    guint has_start : 1;
    guint has_end : 1;
    guint has_size : 1;
    guint is_cut : 1;          /* some of its content is missing, and a warning says so */
    guint precedes_damage : 1; /* packets may be missing after it */
} WeftCtfPacket;

typedef struct {
    const WeftCtfChannelDecoder *channel; /* NULL if it has no packet */
    gboolean has_stream_id;
    guint64 stream_id;
    gboolean is_foreign; /* it carries another trace's UUID */
    GArray *packets;     /* of WeftCtfPacket */
} WeftCtfPacketList;

/* Passes over damage where a later packet can be recognized, and adds to @warnings. */
WeftCtfPacketList weft_ctf_packets_find(const WeftCtfDecoder *decoder, const WeftInputFile *file, GPtrArray *warnings);

/* "@path: byte @offset: ...". */
char *weft_ctf_warning_new(const WeftInputFile *file, guint64 offset, const char *format, ...) G_GNUC_PRINTF(3, 4);
