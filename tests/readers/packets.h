/* packets.h: streams laid out as LTTng's are. Each event, "e", has a number `n`. */
#pragma once

#include <glib.h>

#define WEFT_PACKET_HEADER_SIZE 56
#define WEFT_PACKET_EVENT_SIZE 10

extern const char weft_packet_metadata[];

typedef struct {
    guint64 start;
    guint64 end;
    guint32 sequence;
    guint32 n_discarded;
    guint32 cpu;
    guint padding; /* in bytes */
    guint8 uuid;   /* its last byte; 0 in the metadata */
} WeftPacketSketch;

/* An event's number is the low half of its time. */
void weft_append_packet(GByteArray *stream, WeftPacketSketch packet, const guint64 *times, guint n_events);

#define WEFT_APPEND_PACKET(stream, packet, ...)                                                                        \
    weft_append_packet((stream), (packet), (const guint64[]){__VA_ARGS__},                                             \
                       G_N_ELEMENTS(((const guint64[]){__VA_ARGS__})))
