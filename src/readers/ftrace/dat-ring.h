/* dat-ring.h: walks the records in the ring buffer pages of one CPU. */
#pragma once

#include "dat-file.h"

typedef struct {
    /* The current record. It lasts until the next, and WEFT_INPUT_SLACK bytes can be read after it. */
    gint64 time_ns;
    const guint8 *data;
    gsize size;

    /* What lies between it and the one before. The caller clears these. */
    gboolean follows_loss;
    guint64 n_lost;     /* 0 if the kernel did not count them */
    const char *damage; /* the first cause, or NULL */
    guint64 damage_place;

    const WeftDatFile *file;
    WeftDatStream stream;
    guint64 offset;   /* in the file, of what has not been loaded */
    guint64 place;    /* of what has */
    guint64 n_chunks; /* left */
    guint8 *chunk;    /* decompressed */
    const guint8 *pages, *pages_end;
    const guint8 *at, *end; /* in the current page */
    guint64 count;          /* of the clock */
} WeftDatRing;

void weft_dat_ring_init(WeftDatRing *self, const WeftDatFile *file, const WeftDatStream *stream);
void weft_dat_ring_clear(WeftDatRing *self);

gboolean weft_dat_ring_next(WeftDatRing *self);

/* Where @at, which is in the current page, lies in the file; or the chunk that holds it. */
guint64 weft_dat_ring_get_place(const WeftDatRing *self, const guint8 *at);

/* The time of the stream's last record, or G_MININT64. */
gint64 weft_dat_ring_find_last_time(const WeftDatFile *file, const WeftDatStream *stream);
