/* ctf-trace.h: a trace as far as its packets' headers tell: streams, range and losses. */
#pragma once

#include "ctf-packets.h"
#include "store.h"

/* The packets of one buffer, maybe from several files. */
typedef struct {
    const WeftCtfChannelDecoder *channel;
    char *key;       /* tells it from the channel's other streams: its id, else its CPU, else its file's name */
    GArray *packets; /* of WeftCtfPacket; at least one */
} WeftCtfStream;

typedef struct {
    WeftCtfDecoder *decoder;
    GPtrArray *files;   /* of WeftInputFile */
    GPtrArray *streams; /* of WeftCtfStream, in the order that settles ties in time */
    GPtrArray *warnings;
    GArray *absences; /* of WeftLoss: what went with files that are gone */
    WeftTraceInfo info;
    guint64 n_bytes; /* of content */
} WeftCtfTrace;

/* Takes @files, the stream files. @schema must outlive the trace. Errors and warnings about it name @metadata_path. */
WeftCtfTrace *weft_ctf_trace_new(const WeftCtfSchema *schema, const char *metadata_path, GPtrArray *files,
                                 GError **error);

/* The same for those of @paths that are not metadata. A file that cannot be opened gets a warning. */
WeftCtfTrace *weft_ctf_trace_open(const WeftCtfSchema *schema, const char *const *paths, GError **error);
void weft_ctf_trace_free(WeftCtfTrace *self);

/* Adds a warning and a loss for each stream file that should be among @paths, but is missing or empty. */
void weft_ctf_trace_find_absences(WeftCtfTrace *self, const char *const *paths);

/* Of WeftLoss: what the tracer reported, and packets that damage took. */
GArray *weft_ctf_trace_find_losses(const WeftCtfTrace *self);

/* The events of @stream are missing from @start_ns up to the packet after its packet number @packet. */
WeftLoss weft_ctf_trace_make_gap(const WeftCtfTrace *self, const WeftCtfStream *stream, guint packet, gint64 start_ns);

/* From the start of its first packet to the end of its last. Two that overlap cannot be parts of one stream. */
WeftRange weft_ctf_stream_get_range(const WeftCtfStream *self);
gboolean weft_ctf_ranges_overlap(WeftRange a, WeftRange b);

static inline const WeftCtfPacket *
weft_ctf_stream_get_packet(const WeftCtfStream *self, guint index)
{
    return &g_array_index(self->packets, WeftCtfPacket, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCtfTrace, weft_ctf_trace_free)
